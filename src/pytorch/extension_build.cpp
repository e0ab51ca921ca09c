#include "nvcc_guard/pytorch/extension_build.hpp"

#include "advice.hpp"
#include "nvcc_calls.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/cache/layout.hpp"
#include "nvcc_guard/exec/announcer.hpp"
#include "nvcc_guard/targets/torch_targets.hpp"
#include "nvcc_guard/toolkit/locate.hpp"
#include "nvcc_guard/toolkit/machine.hpp"
#include "python_command.hpp"

namespace nvcc_guard::pytorch {
namespace {

Project project_of(const std::optional<PythonCommand>& command) {
  if (!command) return {};
  return command->file.empty() ? read_inline_project(command->code) : read_project(command->file);
}

// Whether PyTorch's checks decide this build, and it is the installed PyTorch that makes them.
bool is_foreseeable(const Project& project, const PythonCommand& command) {
  return project.builds_cuda && !project.has_own_way &&
         (command.no_isolation.empty() || !project.requires_torch);
}

// `no_isolation` is empty unless the build may have been isolated, and never reached nvcc.
void explain_imports(const Installation& torch, const Project& project,
                     const std::string& no_isolation, Advice& advice) {
  advice.add_lost_modules(project, torch.version);
  if (!no_isolation.empty() && !project.requires_torch && !project.imports.empty())
    advice.add_isolation(project.imports.front(), no_isolation);
}

struct Verdict {
  std::vector<Refusal> of_tools{};
  std::optional<Refusal> of_targets{};
};

}  // namespace

class ExtensionBuild::State {
 public:
  State(Strings words, const config::Settings& settings)
      : words_(std::move(words)),
        settings_(settings),
        probes_(cache::Layout{settings.dir}.probes()),
        nvcc_(settings.nvcc) {}

  const std::string& nvcc() const { return nvcc_; }

  bool prepare(base::Environment& environment) {
    given_ = environment;
    if (settings_.disable) return true;
    command_ = parse_python_command(words_, environment);
    project_ = project_of(command_);
    const auto torch = command_ && is_foreseeable(project_, *command_)
                           ? find_installation(command_->python, environment)
                           : std::nullopt;
    policy::Findings findings;
    if (torch && torch->cuda) prevent_refusals(*torch, environment, findings);
    // Where the project reads the list too, only what no toolkit could build is taken out.
    if (!torch || project_.mentions_list) fit_list_to_toolkit(environment, findings);
    if (findings.empty()) return true;
    if (settings_.policy.strict) policy::make_losses_errors(findings);
    if (torch && command_ && !command_->file.empty()) subject_ = command_->file;
    // Such a project may well build no CUDA code, and then nothing was repaired.
    if (skips_cuda(project_) && !policy::has_error(findings)) {
      postponed_ = std::move(findings);
      return true;
    }
    exec::Announcer(settings_, environment, subject_).announce(findings);
    return !policy::has_error(findings);
  }

  std::string conclusion(bool failed, const base::Environment& environment) const {
    if (settings_.disable) return "";
    const auto command = command_ || !failed ? command_ : python_command_in_script(words_, given_);
    if (!command) return "";
    const auto project = command_ ? project_ : project_of(command);
    const auto calls = nvcc_calls_of_run(environment);
    if (calls.any && !postponed_.empty())
      exec::Announcer(settings_, environment, subject_).announce(postponed_);
    const bool skips = !calls.any && (failed || !settings_.quiet) && skips_cuda(project);
    if (!skips && (!failed || (project.imports.empty() && !calls.stopped))) return "";
    const auto torch = find_installation(command->python, given_);
    if (!torch || torch->is_rocm) return "";

    Advice advice(words_);
    if (failed) explain_imports(*torch, project, calls.any ? "" : command->no_isolation, advice);
    if (skips && torch->cuda && project.gpu_test) advice.add_gpu_test(*project.gpu_test);
    if (failed && calls.stopped && is_foreseeable(calls.stopped->project, *command))
      explain(*torch, *calls.stopped, environment, advice);
    if (failed && !calls.any && is_foreseeable(project, *command))
      explain_unseen(*torch, project, environment, advice);
    return advice.text();
  }

 private:
  // PyTorch asks the driver, whatever the gpus setting says.
  bool has_gpu() const { return !toolkit::detect_machine(given_, probes_).gpus.empty(); }

  bool skips_cuda(const Project& project) const {
    return project.gpu_test && given_.get(project.gpu_test->text) != "1" && !has_gpu();
  }

  // The one that PyTorch finds under `run`.
  std::optional<toolkit::Toolkit> toolkit_in_use() const {
    if (nvcc_.empty() && toolkit::installed(given_).empty()) return std::nullopt;
    const auto home = given_.get("CUDA_HOME");
    const auto in_home = base::join_path(home, "bin/" + base::program_name("nvcc"));
    const bool home_counts = nvcc_.empty() && !home.empty() && base::is_program(in_home);
    auto found = toolkit::recall(toolkit::locate({home_counts ? in_home : "", nvcc_}, {}, given_),
                                 given_, probes_);
    return found ? std::optional(std::move(*found)) : std::nullopt;
  }

  // With no `list`, the targets are not judged.
  Verdict judge(const Installation& torch, const Project& project,
                const std::optional<std::string>& list,
                const base::Environment& environment) const {
    auto toolkit = toolkit_in_use();
    if (!torch.cuda || !toolkit) return {{toolkit_refusal(torch, std::nullopt, std::nullopt)}};
    Verdict verdict;
    if (project.is_checked && torch.checks_toolkit() &&
        toolkit->version.major != torch.cuda->major) {
      const auto fitting = fitting_toolkit(*torch.cuda, given_, probes_);
      verdict.of_tools.push_back(toolkit_refusal(torch, toolkit->version, fitting));
      if (!fitting) return verdict;
      toolkit = fitting->facts;
    }
    if (project.is_checked) {
      if (auto refusal = compiler_refusal(torch, toolkit->version, environment))
        verdict.of_tools.push_back(std::move(*refusal));
    }
    if (!list) return verdict;
    if (!list->empty() && *list != "native") {
      verdict.of_targets = list_refusal(torch, *toolkit, *list);
    } else if (!has_gpu()) {
      verdict.of_targets =
          no_gpu_refusal(torch, *toolkit, settings_.gpus.value_or(std::vector<arch::Capability>{}));
    }
    return verdict;
  }

  // The list that PyTorch is going to see, where that is known and our variable would replace it.
  std::optional<std::string> foreseen_list() const {
    const auto given = given_.get(kListVariable);
    if (!project_.mentions_list) return given;
    if (!given.empty() || project_.own_lists.size() != 1) return std::nullopt;
    const auto& own = project_.own_lists.front();
    if (!own.is_default || !own.is_certain || own.list.text.empty()) return std::nullopt;
    return own.list.text;
  }

  void prevent_refusals(const Installation& torch, base::Environment& environment,
                        policy::Findings& findings) {
    auto [refusals, of_targets] = judge(torch, project_, foreseen_list(), environment);
    if (of_targets) refusals.push_back(std::move(*of_targets));
    for (const auto& refusal : refusals) {
      const bool is_toolkit = refusal.variable == kNvccVariable;
      // The user's own choice stands, and the rest was judged for another toolkit.
      if (is_toolkit && !nvcc_.empty()) return;
      if (refusal.variable.empty()) continue;
      if (is_toolkit) {
        nvcc_ = refusal.value;
      } else {
        environment.set(refusal.variable, refusal.value);
      }
      findings.push_back({policy::Severity::Note, refusal.id,
                          base::format("{}; using {}{}", refusal.cause,
                                       is_toolkit ? "" : refusal.variable + '=', refusal.value)});
      base::append(findings, refusal.losses);
    }
  }

  void fit_list_to_toolkit(base::Environment& environment, policy::Findings& findings) const {
    const auto given = given_.get(kListVariable);
    const auto toolkit = given.empty() ? std::nullopt : toolkit_in_use();
    if (!toolkit) return;
    const auto repaired = targets::repair_torch_targets(given, *toolkit);
    environment.set(kListVariable, repaired.list);
    base::append(findings, repaired.findings);
  }

  void explain(const Installation& torch, const CheckedBuild& build,
               const base::Environment& environment, Advice& advice) const {
    const auto& project = build.project;
    const auto verdict =
        judge(torch, project, project.names_targets ? std::nullopt : std::optional(build.list),
              environment);
    for (const auto& refusal : verdict.of_tools) advice.add(refusal);
    if (!verdict.of_targets) return;
    const auto passed = environment.get(kListVariable);
    const auto yields = [](const OwnList& own) { return own.is_default; };
    const auto overrides = [&](const OwnList& own) {
      return !own.is_default && own.list.text == build.list && own.is_certain;
    };
    const bool heeds_variable =
        !base::any_of(project.own_lists, overrides) &&
        (build.list == passed || (passed.empty() && base::any_of(project.own_lists, yields)));
    if (heeds_variable) return advice.add(*verdict.of_targets);
    advice.add_edit(*verdict.of_targets, project, build.list);
  }

  // With no toolkit or no CUDA in PyTorch, the build ends before nvcc is asked for its version.
  void explain_unseen(const Installation& torch, const Project& project,
                      const base::Environment& environment, Advice& advice) const {
    if (torch.cuda && toolkit_in_use()) return;
    for (const auto& refusal : judge(torch, project, std::nullopt, environment).of_tools)
      advice.add(refusal);
  }

  Strings words_;
  const config::Settings& settings_;
  std::string probes_;
  std::string nvcc_;
  // As `run` itself was started.
  base::Environment given_;
  std::optional<PythonCommand> command_;
  Project project_;
  std::string subject_{kListVariable};
  policy::Findings postponed_;
};

ExtensionBuild::ExtensionBuild(Strings command, const config::Settings& settings)
    : state_(std::make_unique<State>(std::move(command), settings)) {}

ExtensionBuild::~ExtensionBuild() = default;

bool ExtensionBuild::prepare(base::Environment& environment) {
  return state_->prepare(environment);
}

const std::string& ExtensionBuild::nvcc() const { return state_->nvcc(); }

std::string ExtensionBuild::conclusion(bool failed, const base::Environment& environment) const {
  return state_->conclusion(failed, environment);
}

}  // namespace nvcc_guard::pytorch
