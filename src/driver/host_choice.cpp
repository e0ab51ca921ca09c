#include "host_choice.hpp"

#include <array>

#include "nvcc_guard/base/compiler_names.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/process.hpp"
#include "nvcc_guard/policy/repair_names.hpp"

namespace nvcc_guard::driver {
namespace {

struct Limit {
  // The toolkit's words before the version.
  std::string_view text;
  std::string_view program;
  int below = 0;
};

constexpr std::array<Limit, 2> kLimits{{
    {"gcc versions later than ", "g++", 0},
    {"clang version must be less than ", "clang++", 1},
}};

std::int64_t leading_number(std::string_view text) {
  return base::to_integer(text.substr(0, text.find_first_not_of("0123456789"))).value_or(0);
}

std::string answer_of(const std::string& compiler, const char* question,
                      const base::Environment& environment) {
  return base::run_and_capture({{compiler, question}, environment}).output;
}

std::string processor_of(const std::string& compiler, const base::Environment& environment) {
  const auto triple = answer_of(compiler, "-dumpmachine", environment);
  return triple.substr(0, triple.find('-'));
}

// As in g++, g++-12 and x86_64-conda-linux-gnu-g++.
bool is_version_of(std::string_view name, std::string_view program) {
  const auto stem = base::without_version(name);
  return stem == program || stem.ends_with('-' + std::string(program));
}

// A name with more than a version to it may be a cross compiler's, and the default is no equal.
bool is_native_name(std::string_view path) {
  auto name = base::without_version(base::file_name(path));
  if (name.starts_with("cuda-")) name.remove_prefix(5);
  return name.empty() || name == "bin" || base::has(base::kHostCompilers, name);
}

void remove_choice(policy::Decision& decision) {
  std::erase_if(decision.invocation.arguments, [](const cmdline::Argument& argument) {
    return argument.name == "compiler-bindir";
  });
  decision.flags_changed = true;
}

}  // namespace

Strings drop_missing_host_compiler(policy::Decision& decision,
                                   const base::Environment& environment) {
  const auto given =
      base::replace_all(decision.invocation.last("compiler-bindir").value_or(""), "\"", "");
  if (given.empty() || base::status(given) || environment.find_program(given) ||
      !is_native_name(given))
    return {};
  remove_choice(decision);
  decision.findings.push_back(policy::repair_used(
      "host-compiler",
      base::format("the host compiler {} is not installed, so the default is used", given)));
  Strings places{given};
  for (const auto& folder : environment.search_path())
    places.push_back(base::join_path(folder, given));
  return places;
}

std::optional<std::string> older_host_compiler(std::string_view diagnostics,
                                               const std::string& refused,
                                               const base::Environment& environment) {
  std::optional<std::string> best;
  for (const auto& limit : kLimits) {
    const auto at = diagnostics.find(limit.text);
    if (at == std::string_view::npos) continue;
    const auto most = leading_number(diagnostics.substr(at + limit.text.size())) - limit.below;
    const auto processor = processor_of(refused, environment);
    std::int64_t newest = 0;
    for (const auto& folder : environment.search_path()) {
      for (const auto& name : base::list_folder(folder)) {
        const auto path = base::join_path(folder, name);
        if (!is_version_of(name, limit.program) || !base::is_program(path)) continue;
        const auto version = leading_number(answer_of(path, "-dumpversion", environment));
        if (version > most || version <= newest || processor_of(path, environment) != processor)
          continue;
        newest = version;
        best = path;
      }
    }
  }
  return best;
}

void use_host_compiler(policy::Decision& decision, const std::string& compiler) {
  remove_choice(decision);
  decision.invocation.arguments.push_back(cmdline::make_option("compiler-bindir", compiler));
  decision.findings.push_back(policy::repair_used(
      "host-compiler",
      base::format("the host compiler is too new for this toolkit, so {} is used", compiler)));
}

}  // namespace nvcc_guard::driver
