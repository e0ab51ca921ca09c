// `run` and `env`, which put nvcc-guard between a whole build and its compilers.
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/process.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/cache/layout.hpp"
#include "nvcc_guard/cli/subcommands.hpp"
#include "nvcc_guard/exec/announcer.hpp"
#include "nvcc_guard/intercept/build_variables.hpp"
#include "nvcc_guard/intercept/shadow.hpp"
#include "nvcc_guard/targets/torch_targets.hpp"
#include "nvcc_guard/toolkit/locate.hpp"
#include "run_summary.hpp"

namespace nvcc_guard::cli {
namespace {

std::string nvcc_under(const std::string& root) {
  return base::join_path(root, "bin/" + base::program_name("nvcc"));
}

class SetUp {
 public:
  explicit SetUp(const base::Environment& environment)
      : environment_(environment),
        settings_(config::load_settings(environment)),
        layout_{settings_.dir} {}

  intercept::Variables variables(bool preloads) const {
    auto variables = intercept::build_variables(
        {settings_.nvcc, layout_.toolkits(), layout_.probes(), preloads}, environment_);
    variables.emplace(variables.begin() + 1, "NVCC_GUARD_DIR", base::native_path(settings_.dir));
    return variables;
  }

  int run(const Strings& command) const {
    auto environment = environment_;
    const auto journal = make_journal();
    environment.set(exec::kRunVariable,
                    journal ? base::join_path(base::current_folder(), journal->path()) : "");
    environment.set("NVCC_GUARD_DIR", settings_.dir);
    if (has_toolkit()) {
      for (const auto& [name, value] : variables(!base::kIsWindows)) environment.set(name, value);
      if (!mend_torch_variable(environment)) return 1;
    }
    toolkit::pass_machine_on(settings_.gpus
                                 ? toolkit::Machine{}
                                 : toolkit::detect_machine(environment_, layout_.probes()),
                             environment);
    const auto program = environment.find_program(command.front());
    if (!program) {
      base::print(base::Stream::Errors,
                  base::format("nvcc-guard: error: there is no program {}\n", command.front()));
      return 127;
    }
    if (!base::kIsWindows) intercept::add_interception(environment, *program);
    const auto status = base::run_in_foreground({command, environment});
    if (journal) {
      const auto summary = summary_of_run(exec::findings_of_run(journal->path()));
      base::remove_tree(journal->path());
      if (!settings_.quiet) base::print(base::Stream::Errors, summary);
    }
    base::end_as(status);
  }

 private:
  // The summary is not worth a failed build.
  std::unique_ptr<base::TemporaryFolder> make_journal() const {
    try {
      return std::make_unique<base::TemporaryFolder>(base::temporary_folder(environment_));
    } catch (const base::Error&) {
      return nullptr;
    }
  }

  // A build without CUDA, or a program that only uses NVRTC, needs none that works.
  bool has_toolkit() const {
    if (!settings_.nvcc.empty()) return true;
    const auto installed = toolkit::installed(environment_);
    return !installed.empty() && toolkit::recall(installed.front(), environment_, layout_.probes());
  }

  // Returns whether the build may go on.
  bool mend_torch_variable(base::Environment& environment) const {
    constexpr std::string_view kName = "TORCH_CUDA_ARCH_LIST";
    const auto given = environment.get(kName);
    if (given.empty() || settings_.disable) return true;
    const auto in_home = nvcc_under(environment.get("CUDA_HOME"));
    const auto nvcc = toolkit::locate({base::is_program(in_home) ? in_home : "", settings_.nvcc},
                                      {}, environment_);
    const auto toolkit = toolkit::recall(nvcc, environment_, layout_.probes());
    auto [list, findings] =
        toolkit ? targets::repair_torch_targets(given, *toolkit) : targets::TorchTargets{given};
    if (settings_.policy.strict) policy::make_losses_errors(findings);
    exec::Announcer(settings_, environment, std::string(kName)).announce(findings);
    environment.set(kName, list);
    return !policy::has_error(findings);
  }

  const base::Environment& environment_;
  config::Settings settings_;
  cache::Layout layout_;
};

std::string assignment(std::string_view form, const std::string& name, const std::string& value) {
  if (form == "--plain") return base::format("{}={}\n", name, value);
  if (form == "--powershell")
    return base::format("$env:{} = '{}'\n", name, base::replace_all(value, "'", "''"));
  if (form == "--fish")
    return base::format("set -gx {} '{}';\n", name,
                        base::replace_all(base::replace_all(value, "\\", "\\\\"), "'", "\\'"));
  return base::format("export {}='{}'\n", name, base::replace_all(value, "'", "'\\''"));
}

}  // namespace

int run_command(const Context& context) {
  auto command = context.arguments;
  if (!command.empty() && command.front() == "--") {
    command.erase(command.begin());
  } else if (!command.empty() && command.front().starts_with('-')) {
    throw BadUsage();
  }
  if (command.empty()) throw BadUsage();
  return SetUp(context.environment).run(command);
}

int env_command(const Context& context) {
  const auto form = context.arguments.empty() ? "" : context.arguments.front();
  if (context.arguments.size() > 1 ||
      (!form.empty() && form != "--plain" && form != "--fish" && form != "--powershell"))
    throw BadUsage();
  std::string text;
  for (const auto& [name, value] : SetUp(context.environment).variables(false))
    text += assignment(form, name, value);
  base::print(base::Stream::Output, text);
  return 0;
}

}  // namespace nvcc_guard::cli
