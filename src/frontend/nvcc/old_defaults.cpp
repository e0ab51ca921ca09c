#include "old_defaults.hpp"

#include "nvcc_guard/compat/kernel_linkage.hpp"
#include "nvcc_guard/policy/repair_names.hpp"

namespace nvcc_guard::frontend {
namespace {

constexpr arch::Version kFlipped{13, 0};

bool may_be_shared(const plan::Step& step) { return step.has("-fPIC") || step.has("-fpic"); }

}  // namespace

bool may_restore(const exec::Job& job, const FlippedDefault& flipped) {
  return job.toolkit.version >= kFlipped && job.settings.policy.allows("old-defaults") &&
         !job.decision.invocation.has(flipped.option);
}

void OldDefaults::look_at(std::string_view preprocessed) {
  if (job_.toolkit.version < kFlipped) return;
  const auto found = compat::kernels_in(preprocessed);
  if (found.has_prototype) has_prototype_ = true;
  if (found.has_template) has_template_ = true;
  if (found.instantiates_template) instantiates_template_ = true;
}

void OldDefaults::restore(plan::Unit& unit) {
  const auto& host = unit.steps.back();
  if (host.tool != plan::Tool::HostCompiler) return;
  // No toolkit with the new defaults has ever built it.
  const auto is_retired = [&](const arch::Image& image) {
    return image.source.capability < job_.toolkit.floor();
  };
  const bool is_old = recipe_.warp_shim || !recipe_.repairs.empty() ||
                      base::any_of(job_.decision.requested, is_retired);
  const bool templates =
      ((is_old && has_template_) || instantiates_template_) && may_restore(job_, kTemplateDefault);
  const bool visibility =
      is_old && (may_be_shared(host) || has_prototype_) && may_restore(job_, kVisibilityDefault);
  const auto tell = [&](const FlippedDefault& flipped) {
    auto finding = policy::repair_used("old-defaults", flipped.note);
    finding.source = unit.source;
    // For a file that nvcc builds, the device code is the same and there is nothing to say.
    if (is_old) base::add_unique(findings_, finding);
  };
  for (auto& step : unit.steps) {
    if (templates && compat::share_kernel_templates(step)) tell(kTemplateDefault);
    if (visibility && compat::export_kernels(step)) tell(kVisibilityDefault);
  }
}

}  // namespace nvcc_guard::frontend
