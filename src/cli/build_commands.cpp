// `run` and `env`, which put nvcc-guard between a whole build and its compilers.
#include <array>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/process.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/cache/layout.hpp"
#include "nvcc_guard/cli/subcommands.hpp"
#include "nvcc_guard/exec/announcer.hpp"
#include "nvcc_guard/intercept/shadow.hpp"
#include "nvcc_guard/targets/torch_targets.hpp"
#include "nvcc_guard/toolkit/locate.hpp"
#include "run_summary.hpp"

namespace nvcc_guard::cli {
namespace {

using Variables = std::vector<std::pair<std::string, std::string>>;

constexpr std::array<std::string_view, 4> kRootVariables{"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT",
                                                         "CUDAToolkit_ROOT"};

std::string nvcc_under(const std::string& root) {
  return base::join_path(root, "bin/" + base::program_name("nvcc"));
}

class SetUp {
 public:
  explicit SetUp(const base::Environment& environment)
      : environment_(environment),
        settings_(config::load_settings(environment)),
        layout_{settings_.dir} {}

  Variables variables(bool with_host_compilers) const {
    const auto nvcc = chosen_nvcc();
    const auto root = shadow_of(nvcc);
    Variables variables{{"NVCC_GUARD_NVCC", nvcc_under(root)}, {"NVCC_GUARD_DIR", settings_.dir}};
    // One that names a toolkit goes on naming that one.
    const auto shadow_for = [&](const std::string& given) {
      const bool usable = settings_.nvcc.empty() && base::is_program(given);
      return usable ? shadow_of(toolkit::locate({given, nvcc}, {}, environment_)) : root;
    };
    for (const auto name : kRootVariables) {
      const auto given = environment_.get(name);
      variables.emplace_back(name, given.empty() ? root : shadow_for(nvcc_under(given)));
    }
    variables.emplace_back("CUDACXX", nvcc_under(shadow_for(environment_.get("CUDACXX"))));

    auto path = environment_.search_path();
    std::erase_if(path, [&](const std::string& folder) {
      return base::is_inside(folder, layout_.toolkits());
    });
    path.insert(path.begin(), base::join_path(root, "bin"));
    if (with_host_compilers && !base::kIsWindows)
      path.insert(path.begin(),
                  intercept::make_host_compiler_links(layout_.toolkits(), environment_));
    variables.emplace_back("PATH", base::join(path, base::kPathListSeparator));
    // Visual Studio takes each release's folder from a variable such as CUDA_PATH_V13_0.
    if (base::kIsWindows) {
      const auto version = toolkit::recall(nvcc, environment_, layout_.probes())->version;
      variables.emplace_back(base::format("CUDA_PATH_V{}_{}", version.major, version.minor), root);
    }
    for (auto& [name, value] : variables) value = base::native_path(value);
    return variables;
  }

  int run(const Strings& command) const {
    auto environment = environment_;
    const base::TemporaryFolder journal(base::temporary_folder(environment_));
    environment.set(exec::kRunVariable, base::join_path(base::current_folder(), journal.path()));
    environment.set("NVCC_GUARD_DIR", settings_.dir);
    // A program that only uses NVRTC needs no toolkit.
    if (!settings_.nvcc.empty() || !toolkit::installed(environment_).empty()) {
      for (const auto& [name, value] : variables(false)) environment.set(name, value);
      if (!mend_torch_variable(environment)) return 1;
    }
    if (!base::kIsWindows) intercept::add_interception(environment);
    toolkit::pass_machine_on(settings_.gpus
                                 ? toolkit::Machine{}
                                 : toolkit::detect_machine(environment_, layout_.probes()),
                             environment);
    if (!environment.find_program(command.front())) {
      base::print(base::Stream::Errors,
                  base::format("nvcc-guard: error: there is no program {}\n", command.front()));
      return 127;
    }
    const auto status = base::run_in_foreground({command, environment});
    const auto summary = summary_of_run(exec::findings_of_run(journal.path()));
    base::remove_tree(journal.path());
    if (!settings_.quiet) base::print(base::Stream::Errors, summary);
    base::end_as(status);
  }

 private:
  std::string chosen_nvcc() const {
    return toolkit::locate({"", settings_.nvcc}, {}, environment_);
  }

  // Returns whether the build may go on.
  bool mend_torch_variable(base::Environment& environment) const {
    constexpr std::string_view kName = "TORCH_CUDA_ARCH_LIST";
    const auto given = environment.get(kName);
    if (given.empty() || settings_.disable) return true;
    const auto nvcc =
        toolkit::locate({nvcc_under(environment.get("CUDA_HOME")), ""}, {}, environment_);
    const auto toolkit = toolkit::recall(nvcc, environment_, layout_.probes());
    auto [list, findings] =
        toolkit ? targets::repair_torch_targets(given, *toolkit) : targets::TorchTargets{given};
    if (settings_.policy.strict) policy::make_losses_errors(findings);
    exec::Announcer(settings_, environment, std::string(kName)).announce(findings);
    environment.set(kName, list);
    return !policy::has_error(findings);
  }

  std::string shadow_of(const std::string& nvcc) const {
    const auto toolkit = toolkit::recall(nvcc, environment_, layout_.probes());
    if (!toolkit)
      throw base::Error(base::format("{} is of no use: {}", nvcc, toolkit.failure().reason));
    return intercept::make_shadow(nvcc, *toolkit, layout_.toolkits());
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
  for (const auto& [name, value] : SetUp(context.environment).variables(true))
    text += assignment(form, name, value);
  base::print(base::Stream::Output, text);
  return 0;
}

}  // namespace nvcc_guard::cli
