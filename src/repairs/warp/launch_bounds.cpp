// In LTO code, ptxas runs inside nvlink, so a macro leaves out the bounds that do not fit.
#include "nvcc_guard/repairs/launch_bounds.hpp"

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/repair/hook.hpp"
#include "steps.hpp"

namespace nvcc_guard::repairs {
namespace {

class LaunchBounds : public repair::Hook {
  void edit_plan(const repair::Use& use, plan::Unit& unit) const override {
    for (auto& step : unit.steps) {
      const auto* pipeline = unit.pipeline(step.pipeline);
      if (step.tool != plan::Tool::Preprocessor || pipeline == nullptr ||
          !gives_ir(unit, pipeline->name))
        continue;
      const arch::Image image{{arch::Code::Lto, pipeline->source}, pipeline->source};
      force_include(step, use.context, "nvcc_guard/launch_bounds.h",
                    launch_bounds_macros({image}, use.context.toolkit));
    }
  }

  // Without PTX to look at, the shim is a precaution, and does only what nvlink would have done.
  std::optional<policy::Findings> describe(const repair::Use& use) const override {
    if (!base::any_of(use.context.unit->steps,
                      [](const plan::Step& step) { return step.has("-olto"); }))
      return policy::Findings{};
    return policy::Findings{
        {policy::Severity::Note, "launch-bounds-dropped",
         "launch bounds in LTO code ask for more than the target can hold; leaving them out; "
         "NVCC_GUARD_LAUNCH_BOUNDS=off leaves them to nvlink"}};
  }
};

}  // namespace

const repair::Hook& launch_bounds_hook() {
  static const LaunchBounds kHook;
  return kHook;
}

bool has_bounds_shim(const repair::RepairSet& repairs) {
  return base::any_of(repairs.fixes, [](const repair::Fix& fix) {
    return fix.repair().hook == &launch_bounds_hook();
  });
}

Strings launch_bounds_macros(const arch::Images& images, const toolkit::Toolkit& toolkit) {
  // A macro sees only the virtual target, so it gets the tightest of that one's real targets.
  std::map<arch::Capability, arch::Limits> tightest;
  for (const auto& image : images) {
    const auto limits = toolkit.limits(image.target.arch.capability);
    if (!limits || image.target.code == arch::Code::Ptx) continue;
    auto& kept = tightest.try_emplace(image.source.capability, *limits).first->second;
    kept = {std::min(kept.threads, limits->threads), std::min(kept.blocks, limits->blocks)};
  }
  Strings macros{"__NVCC_GUARD_LIMITS"};
  for (const auto& [capability, limits] : tightest) {
    macros.push_back(base::format("__NVCC_GUARD_THREADS_{}0={}", capability, limits.threads));
    macros.push_back(base::format("__NVCC_GUARD_BLOCKS_{}0={}", capability, limits.blocks));
  }
  return macros;
}

policy::Finding bounds_changed(const std::string& target, bool clamped) {
  return {policy::Severity::Note, clamped ? "launch-bounds-clamped" : "launch-bounds-dropped",
          base::format("launch bounds ask for more than {} can hold; they are {}; "
                       "NVCC_GUARD_LAUNCH_BOUNDS=off leaves them to ptxas",
                       target, clamped ? "lowered to fit" : "left out")};
}

}  // namespace nvcc_guard::repairs
