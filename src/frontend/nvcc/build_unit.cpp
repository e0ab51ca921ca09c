#include "build_unit.hpp"

#include "attempt.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/exec/run_notes.hpp"
#include "nvcc_guard/plan/module_id.hpp"
#include "nvcc_guard/plan/speculative_host_compile.hpp"
#include "nvcc_guard/repair/actions.hpp"
#include "nvcc_guard/repair/report.hpp"
#include "nvcc_guard/repairs/registry.hpp"

namespace nvcc_guard::frontend {
namespace {

// A file that was there before the unit began, and is the same still, is not ours to remove.
class OutputGuard {
 public:
  explicit OutputGuard(const Strings& files) {
    for (const auto& path : files) stamps_.emplace_back(path, stamp_of(path));
  }
  OutputGuard(const OutputGuard&) = delete;
  OutputGuard& operator=(const OutputGuard&) = delete;
  ~OutputGuard() {
    for (const auto& [path, stamp] : stamps_) {
      if (stamp_of(path) != stamp) base::remove_file(path);
    }
  }

  void keep(const Strings& files) {
    std::erase_if(stamps_, [&](const auto& entry) { return base::has(files, entry.first); });
  }

 private:
  static std::uint64_t stamp_of(const std::string& path) {
    const auto status = base::link_status(path);
    return status ? status->stamp() : 0;
  }

  std::vector<std::pair<std::string, std::uint64_t>> stamps_;
};

repair::RepairContext repair_context_for(const plan::Unit& unit, const exec::Job& job) {
  repair::RepairContext context{repairs::registry(), job.toolkit, job.settings.policy,
                                exec::shim_folder()};
  context.is_probe = repair::is_configure_probe({unit.source});
  context.unit = &unit;
  context.decision = &job.decision;
  context.environment = &job.plan.environment;
  context.machine = &job.machine;
  const auto step = std::find_if(unit.steps.begin(), unit.steps.end(), [](const plan::Step& one) {
    return one.tool == plan::Tool::Preprocessor;
  });
  if (step == unit.steps.end()) return context;
  context.arguments = step->arguments;
  // Under -M, a host file has only this step.
  if (!step->has("cuda_runtime.h"))
    context.input = step->option("-x") == "c" ? repair::Input::C : repair::Input::Cxx;
  return context;
}

// The repair loop's frontend for nvcc's steps.
class UnitCompiler : public repair::Frontend {
 public:
  UnitCompiler(const plan::Unit& unit, const exec::UnitContext& context,
               const repair::RepairSet& of_command)
      : unit_(context),
        context_(repair_context_for(unit, context.job)),
        of_command_(of_command),
        host_(context) {}

  exec::StepResult run() {
    auto outcome = repair::compile_with_repairs(*this, context_, of_command_);
    auto result = attempt_->outcome();
    if (outcome.show_first_errors) result.transcript = *first_transcript_;
    if (!outcome.repairs.empty())
      result.transcript.errors = repair::in_users_terms(result.transcript.errors);
    result.inputs = inputs_;
    for (auto& finding : outcome.findings) finding.source = context_.unit->source;
    if (!outcome.succeeded) {
      base::append(outcome.errors, diag::parse(result.transcript.errors));
      if (!context_.is_probe) {
        exec::leave_run_note(
            exec::RunNote::LikelyCause,
            repair::likely_cause(outcome.errors, context_.arguments, context_.toolkit.version),
            *context_.environment);
      }
      base::append(outcome.findings,
                   repair::advice_for(outcome.errors, unit_.job.decision.images, unit_.job.machine,
                                      unit_.job.toolkit.version, context_.settings.skipped));
    }
    for (const auto& finding : outcome.findings) base::add_unique(result.findings, finding);
    return result;
  }

 private:
  bool compile(const repair::RepairSet& repairs, repair::Reviewer& reviewer) override {
    require_plan_and_shims(repairs);
    do {
      attempt_.emplace(steps(repairs), repairs, context_, fresh_stub_, unit_, host_);
      attempt_->run(reviewer);
      const auto result = attempt_->outcome();
      // Which repair is chosen depends on what every attempt read.
      inputs_ += result.inputs;
      if (!first_transcript_) first_transcript_ = result.transcript;
    } while (attempt_->printed_moved_lines() && !std::exchange(fresh_stub_, true));
    return !attempt_->failed();
  }

  repair::Sources& sources() override { return attempt_->sources(); }

  plan::Unit steps(const repair::RepairSet& repairs) const {
    auto unit = repair::edit_plan(repairs, context_);
    // Both would change the files that --keep leaves.
    if (unit_.job.decision.invocation.has(cmdline::Role::Keep)) return unit;
    plan::make_module_id_late(unit);
    plan::add_speculative_host_compile(unit, base::join_path(unit_.folder, "speculative"));
    return unit;
  }

  void require_plan_and_shims(const repair::RepairSet& repairs) const {
    for (const auto& fix : repairs.fixes) {
      if (fix.repair().changes_command && !of_command_.fixes.contains(fix))
        throw NeedsNewPlan{{{{fix.rule, fix.subject, fix.value}}}};
    }
    if (!repairs.empty() && !base::is_folder(context_.shim_folder)) {
      throw base::Error(base::format("{} needs a shim, and {} is missing; install nvcc-guard again",
                                     context_.unit->source, context_.shim_folder));
    }
  }

  const exec::UnitContext& unit_;
  const repair::RepairContext context_;
  const repair::RepairSet& of_command_;
  HostSteps host_;
  std::optional<Attempt> attempt_;
  std::optional<cache::Transcript> first_transcript_;
  cache::Inputs inputs_;
  bool fresh_stub_ = false;
};

}  // namespace

exec::StepResult build_unit(const plan::Unit& unit, const exec::UnitContext& context,
                            const repair::RepairSet& of_command) {
  OutputGuard guard(unit.results());
  auto result = UnitCompiler(unit, context, of_command).run();
  if (context.job.settings.policy.strict) policy::make_losses_errors(result.findings);
  if (result.status.ok() && policy::has_error(result.findings)) result.status.code = 1;
  for (const auto& step : unit.steps) {
    // nvcc leaves the dependency file of a compile that fails.
    if (result.status.ok() || step.tool == plan::Tool::DependencyFilter) guard.keep(step.outputs);
  }
  return result;
}

}  // namespace nvcc_guard::frontend
