#include "device_steps.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/diag/transcript.hpp"
#include "nvcc_guard/repairs/launch_bounds.hpp"
#include "nvcc_guard/repairs/warp.hpp"
#include "nvcc_guard/rewrite/launch_bounds.hpp"
#include "nvcc_guard/rewrite/ptx.hpp"

namespace nvcc_guard::frontend {
namespace {

using policy::BoundsSetting;
using rewrite::ExcessBound;

class Assembly {
 public:
  Assembly(plan::Step step, const exec::UnitContext& context, exec::Lane& lane)
      : step_(std::move(step)),
        context_(context),
        lane_(lane),
        ptx_file_(step_.inputs.empty() ? step_.source : step_.inputs.front()),
        ptx_(read_ptx()) {}

  // ptxas warns about what our repair chose, and -Werror must not make that an error.
  exec::StepResult run_quietly() {
    const auto fatal_warnings = std::erase_if(step_.arguments, [](const std::string& word) {
      return word == "--warning-as-error" || word == "-Werror";
    });
    auto result = run();
    auto& errors = result.transcript.errors;
    errors = diag::without_warnings(errors, "without '.sync'");
    if (fatal_warnings > 0 && result.status.ok() && !diag::parse(errors).empty()) {
      errors += "nvcc-guard: error: ptxas gave warnings, and warnings are errors\n";
      result.status.code = 255;
    }
    return result;
  }

  exec::StepResult run() {
    const auto setting = context_.job.settings.policy.launch_bounds;
    const auto target = arch::Target::parse(step_.target);
    const bool real = target && target->code == arch::Code::Sass;
    const auto limits = real ? context_.job.toolkit.limits(target->arch.capability) : std::nullopt;
    if (limits && setting != BoundsSetting::Off)
      bounds_ = rewrite::find_excess_bounds(ptx_, *limits);
    if (bounds_.empty()) return run_once(step_);

    for (auto& bound : bounds_) {
      // A callee in another object may need more registers than the clamp leaves, and nvlink
      // refuses.
      const bool may_break_link = bound.calls_functions && step_.has("--compile-only");
      if (setting == BoundsSetting::Drop || may_break_link) bound.blocks = 0;
    }
    auto result = assemble_without_new_spills();
    if (!step_.has("-v") && !step_.has("--verbose")) {
      result.transcript.errors = diag::without_report(result.transcript.errors);
    }
    if (!step_.source.empty()) result.inputs.others.push_back(step_.source);
    add_findings(result);
    return result;
  }

  bool has_maskless_code() const { return rewrite::has_maskless_opcode(ptx_); }

 private:
  // ptxas has its own words for a user's file that is missing, and a rehearsal may have written
  // none.
  std::string read_ptx() const {
    const bool may_be_missing = step_.inputs.empty() || context_.job.cache.rehearsing();
    return may_be_missing && !base::status(ptx_file_) ? "" : base::read_required_file(ptx_file_);
  }

  exec::StepResult run_once(const plan::Step& step) {
    exec::ToolRun run{step};
    run.after_run = [&](exec::StepResult& result, cache::Record& /*record*/) {
      result.inputs.dated = rewrite::source_files(ptx_);
    };
    return exec::run_tool(run, context_, lane_);
  }

  exec::StepResult assemble(const std::vector<ExcessBound>& bounds) {
    // The name stays, since ptxas prints it.
    const auto folder = base::join_path(context_.folder, step_.pipeline + '.' + step_.target);
    const auto edited = base::join_path(folder, base::file_name(ptx_file_));
    base::make_private_folder(folder);
    exec::write_intermediate(edited, rewrite::with_bounds(ptx_, bounds));
    auto step = step_;
    std::replace(step.arguments.begin(), step.arguments.end(), ptx_file_, edited);
    step.inputs = {edited};
    step.arguments.insert(step.arguments.begin() + 1, "-v");
    return run_once(step);
  }

  exec::StepResult assemble_without_new_spills() {
    auto clamped = assemble(bounds_);
    auto spills = diag::spilled_bytes(clamped.transcript.errors);
    const auto suspect = [&](const ExcessBound& bound) {
      return bound.blocks > 0 && (spills[bound.kernel] > 0 || !clamped.status.ok());
    };
    if (!base::any_of(bounds_, suspect)) return clamped;

    // A kernel may spill whatever its bound is.
    auto dropped = bounds_;
    for (auto& bound : dropped) bound.blocks = suspect(bound) ? 0 : bound.blocks;
    auto unbounded = assemble(dropped);
    auto spills_anyway = diag::spilled_bytes(unbounded.transcript.errors);
    bool same_as_dropped = true;
    for (auto& bound : bounds_) {
      if (!suspect(bound)) continue;
      const bool worse = !clamped.status.ok() || spills[bound.kernel] > spills_anyway[bound.kernel];
      if (worse) bound.blocks = 0;
      same_as_dropped = same_as_dropped && worse;
    }
    return same_as_dropped ? unbounded : assemble(bounds_);
  }

  void add_findings(exec::StepResult& result) const {
    for (const auto& bound : bounds_)
      base::add_unique(result.findings, repairs::bounds_changed(step_.target, bound.blocks > 0));
  }

  plan::Step step_;
  const exec::UnitContext& context_;
  exec::Lane& lane_;
  std::string ptx_file_;
  std::string ptx_;
  std::vector<ExcessBound> bounds_;
};

}  // namespace

exec::StepResult run_ptxas(const plan::Step& step, const repair::RepairSet& repairs,
                           const exec::UnitContext& context, exec::Lane& lane) {
  Assembly assembly(step, context, lane);
  return repairs::has_warp_shim(repairs) && assembly.has_maskless_code() ? assembly.run_quietly()
                                                                         : assembly.run();
}

}  // namespace nvcc_guard::frontend
