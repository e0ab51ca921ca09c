#include "json_output.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/cli/subcommands.hpp"
#include "page.hpp"

namespace nvcc_guard::cli {
namespace {

void warn(const std::string& message) {
  base::print(base::Stream::Errors, base::format("nvcc-guard: warning: {}\n", printable(message)));
}

config::Settings load_with_warnings(const base::Environment& environment) {
  auto settings = settings_to_inspect(environment);
  for (const auto& warning : settings.warnings) warn(warning.message);
  return settings;
}

void list_settings(const base::Environment& environment) {
  const auto settings = load_with_warnings(environment);
  std::vector<Cells> rows{headings({"setting", "value", "from"})};
  for (const auto& name : config::setting_names()) {
    const auto [text, origin] = settings.value_of(name);
    const bool by_default = origin == "default";
    rows.push_back({name,
                    {text, by_default ? Tone::Plain : Tone::Strong},
                    {origin, by_default ? Tone::Faint : Tone::Plain}});
  }
  Page page(environment);
  page.table(rows, 0);
  page.print();
}

// The files are not loaded first, so that this can correct a bad value.
void change_setting(config::ConfigScope scope, const std::string& typed,
                    const std::optional<std::string>& value, const base::Environment& environment) {
  const auto key = config::setting_named(typed, "config");
  const auto file = config::config_file(scope, environment);
  if (file.empty())
    throw base::Error("there is no home folder to keep settings in; set HOME, or use --project");
  config::store_setting(file, key, value);
  print_output(
      base::format("{} is {} {}\n", key, value ? "set in" : "removed from", printable(file)));
  try {
    const auto origin = config::load_settings(environment).value_of(key).origin;
    if (value && !origin.starts_with(file)) warn(base::format("{} still wins over it", origin));
  } catch (const base::Error& error) {
    warn(error.what());
  }
}

}  // namespace

config::Settings settings_to_inspect(const base::Environment& environment) {
  auto settings = config::load_settings(environment, config::Purpose::Inspect);
  if (!settings.nvcc_left_out.empty()) {
    base::print(base::Stream::Errors,
                base::format("nvcc-guard: note: {} is left out, since it is inside the project and "
                             "only {} names it; builds use it, and so does this command if "
                             "NVCC_GUARD_NVCC names it\n",
                             printable(settings.nvcc_left_out),
                             printable(settings.value_of("nvcc").origin)));
  }
  return settings;
}

int config_command(const Context& context) {
  auto words = context.arguments;
  auto scope = config::ConfigScope::User;
  if (std::erase(words, "--system") > 0) scope = config::ConfigScope::System;
  if (std::erase(words, "--project") > 0) scope = config::ConfigScope::Project;
  const auto is = [&](std::string_view action, std::size_t size) {
    return words.size() == size && words[0] == action;
  };
  if (context.arguments.empty()) {
    list_settings(context.environment);
  } else if (is("--json", 1)) {
    print_output(as_json(load_with_warnings(context.environment)));
  } else if (is("get", 2) && scope == config::ConfigScope::User) {
    print_output(load_with_warnings(context.environment)
                     .value_of(config::setting_named(words[1], "config"))
                     .text +
                 '\n');
  } else if (is("unset", 2)) {
    change_setting(scope, words[1], std::nullopt, context.environment);
  } else if (words.size() > 2 && words[0] == "set") {
    change_setting(scope, words[1], base::join({words.begin() + 2, words.end()}, " "),
                   context.environment);
  } else {
    throw BadUsage();
  }
  return 0;
}

}  // namespace nvcc_guard::cli
