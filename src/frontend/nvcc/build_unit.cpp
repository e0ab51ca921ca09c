#include "build_unit.hpp"

#include "attempt.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/compat/advice.hpp"
#include "nvcc_guard/compat/kernel_linkage.hpp"
#include "nvcc_guard/plan/module_id.hpp"
#include "nvcc_guard/plan/speculative_host_compile.hpp"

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

class Builder {
 public:
  Builder(const plan::Unit& unit, const exec::UnitContext& context)
      : context_(context),
        circumstances_{context.job.toolkit, context.job.settings.policy, unit, exec::shim_folder()},
        host_(context),
        recipe_(compat::first_recipe(circumstances_)) {}

  exec::StepResult run() {
    // Which repair is chosen depends on what every attempt read.
    cache::Inputs inputs;
    while (true) {
      require_shims();
      Attempt attempt(steps(), recipe_, circumstances_, fresh_stub_, context_, host_);
      const bool again = carry_out(attempt);
      auto result = attempt.outcome();
      inputs += result.inputs;
      if (again || shares_templates_next(result)) continue;
      result.inputs = inputs;
      for (const auto& finding :
           result.status.ok()
               ? compat::findings_for(recipe_, circumstances_)
               : compat::advice_for(result.transcript.errors, context_.job.decision.images))
        base::add_unique(result.findings, finding);
      if (result.status.ok()) attempt.add_places(result.findings);
      return result;
    }
  }

 private:
  plan::Unit steps() const {
    auto unit = compat::steps_for(recipe_, circumstances_);
    // Both would change the files that --keep leaves.
    if (context_.job.decision.invocation.has(cmdline::Role::Keep)) return unit;
    plan::make_module_id_late(unit);
    plan::add_speculative_host_compile(unit, base::join_path(context_.folder, "head-start"));
    return unit;
  }

  // The object would compile, with a warning, and then not link.
  bool shares_templates_next(const exec::StepResult& result) {
    return compat::launches_template_from_elsewhere(result.transcript.errors) &&
           may_restore(context_.job, kTemplateDefault) &&
           recipe_.repairs["old-defaults"].emplace(kTemplateDefault.note).second;
  }

  void require_shims() const {
    if (recipe_.uses_shims() && !base::is_folder(circumstances_.shim_folder)) {
      throw base::Error(base::format("{} needs a shim, and {} is missing; install nvcc-guard again",
                                     circumstances_.unit.source, circumstances_.shim_folder));
    }
  }

  // Returns whether another attempt is needed.
  bool carry_out(Attempt& attempt) {
    std::map<std::string, compat::Survey> repaired_surveys;
    const auto surveyor = [&](auto& surveys) -> compat::Surveyor {
      return [&](const std::string& pipeline) -> const compat::Survey& {
        if (!surveys.contains(pipeline)) surveys[pipeline] = attempt.survey(pipeline);
        return surveys[pipeline];
      };
    };
    std::optional<compat::Recipe> next;
    const auto on_setback = [&](const compat::Setback& setback) {
      if (!next)
        next = compat::next_recipe(recipe_, setback, surveyor(first_surveys_), circumstances_);
      return next.has_value();
    };
    attempt.preprocess(on_setback);
    if (!attempt.failed()) {
      next = compat::corrected_recipe(recipe_, surveyor(first_surveys_), surveyor(repaired_surveys),
                                      circumstances_);
    }
    if (!next) attempt.compile(on_setback);
    if (next) {
      recipe_ = *next;
      return true;
    }
    return attempt.printed_moved_lines() && !std::exchange(fresh_stub_, true);
  }

  const exec::UnitContext& context_;
  compat::Circumstances circumstances_;
  HostSteps host_;
  compat::Recipe recipe_;
  bool fresh_stub_ = false;
  // Of each pipeline as it was requested, taken before its first repair.
  std::map<std::string, compat::Survey> first_surveys_;
};

}  // namespace

exec::StepResult build_unit(const plan::Unit& unit, const exec::UnitContext& context) {
  OutputGuard guard(unit.results());
  auto result = Builder(unit, context).run();
  if (context.job.settings.policy.strict) policy::make_losses_errors(result.findings);
  if (result.status.ok() && policy::has_error(result.findings)) result.status.code = 1;
  for (const auto& step : unit.steps) {
    // nvcc leaves the dependency file of a compile that fails.
    if (result.status.ok() || step.tool == plan::Tool::DependencyFilter) guard.keep(step.outputs);
  }
  return result;
}

}  // namespace nvcc_guard::frontend
