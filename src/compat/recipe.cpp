#include "nvcc_guard/compat/recipe.hpp"

namespace nvcc_guard::compat {
namespace {

using plan::Tool;

constexpr std::string_view kSyncDepth = "cudaLimitDevRuntimeSyncDepth";

bool schedules_independently(const plan::Pipeline& pipeline) {
  return pipeline.source.capability >= arch::kIndependentScheduling;
}

WarpMode mode_for_old_code(const plan::Pipeline& pipeline, const Circumstances& circumstances) {
  if (!schedules_independently(pipeline)) return WarpMode::AsRequested;
  const bool possible =
      circumstances.toolkit.assembles_lockstep && !gives_ir(circumstances.unit, pipeline.name);
  const bool allowed = circumstances.settings.warp != policy::WarpSetting::Independent;
  return possible && allowed ? WarpMode::Lockstep : WarpMode::Synchronised;
}

Recipe with_warp_repair(Recipe recipe, const Setback& setback, const Surveyor& as_requested,
                        const Circumstances& circumstances) {
  recipe.warp_shim = true;
  for (const auto& pipeline : circumstances.unit.pipelines) {
    if (recipe.mode(pipeline.name) != WarpMode::AsRequested || !schedules_independently(pipeline))
      continue;
    const bool caught = setback.flaw == Flaw::MasklessCode && pipeline.name == setback.pipeline;
    if (as_requested(pipeline.name).uses_maskless || caught) {
      recipe.modes[pipeline.name] = mode_for_old_code(pipeline, circumstances);
    }
  }
  return recipe;
}

Strings preprocessor_arguments(const plan::Unit& unit) {
  for (const auto& step : unit.steps) {
    if (step.tool == Tool::Preprocessor) return step.arguments;
  }
  return {};
}

// The code needs something that GPUs with lockstep warps never had.
Recipe without_lockstep(Recipe recipe, const Setback& setback) {
  for (auto& [pipeline, mode] : recipe.modes) {
    const bool affected = setback.pipeline.empty() || pipeline == setback.pipeline ||
                          (mode == WarpMode::Lockstep && recipe.mode(setback.pipeline) == mode);
    if (affected && mode != WarpMode::AsRequested) mode = WarpMode::Synchronised;
  }
  return recipe;
}

}  // namespace

WarpMode Recipe::mode(const std::string& pipeline) const {
  const auto found = modes.find(pipeline);
  return found == modes.end() ? WarpMode::AsRequested : found->second;
}

bool Recipe::in_lockstep(const std::string& pipeline) const {
  return mode(pipeline) == WarpMode::Lockstep || mode(pipeline) == WarpMode::LockstepLabel;
}

bool gives_ir(const plan::Unit& unit, const std::string& pipeline) {
  return base::any_of(unit.steps, [&](const plan::Step& step) {
    return step.tool == Tool::Cicc && step.pipeline == pipeline &&
           (step.has("-olto") || step.has("-lto") || step.has("--emit-optix-ir"));
  });
}

Recipe first_recipe(const Circumstances& circumstances) {
  Recipe recipe;
  for (const auto& pipeline : circumstances.unit.pipelines) {
    if (!pipeline.lockstep) continue;
    // The toolkit's own intrinsics would do, but with pages of warnings.
    recipe.warp_shim = true;
    recipe.modes[pipeline.name] = mode_for_old_code(pipeline, circumstances);
  }
  return recipe;
}

std::optional<Recipe> next_recipe(const Recipe& recipe, const Setback& setback,
                                  const Surveyor& as_requested,
                                  const Circumstances& circumstances) {
  const bool parsing = setback.tool == Tool::Frontend || setback.tool == Tool::Cicc;
  auto next = recipe;
  if (setback.flaw == Flaw::None && setback.tool != Tool::Ptxas) {
    choose_repairs(next.repairs,
                   {Diagnostics(setback.diagnostics), preprocessor_arguments(circumstances.unit),
                    setback.text, setback.text_with_macros},
                   circumstances.surroundings());
  }
  if (setback.flaw == Flaw::ExcessBounds) next.bounds_shim = true;
  if (setback.flaw == Flaw::SyncDepth) next.repairs["sync-depth"].emplace(kSyncDepth);
  if (setback.flaw == Flaw::MasklessCode ||
      (parsing && !recipe.warp_shim && names_maskless_intrinsic(setback.diagnostics))) {
    next = with_warp_repair(next, setback, as_requested, circumstances);
  }
  if (next == recipe && setback.tool != Tool::HostCompiler) next = without_lockstep(next, setback);
  return next == recipe ? std::nullopt : std::optional(next);
}

Flaw flaw_in_text(std::string_view text, const Recipe& recipe, const Circumstances& circumstances) {
  if (!recipe.uses_shims() || recipe.repairs.contains("sync-depth") ||
      !circumstances.settings.allows("sync-depth"))
    return Flaw::None;
  // The first mention is the toolkit's.
  const auto first = base::find(text, kSyncDepth);
  return first != std::string_view::npos && base::contains(text.substr(first + 1), kSyncDepth)
             ? Flaw::SyncDepth
             : Flaw::None;
}

std::optional<Recipe> corrected_recipe(const Recipe& recipe, const Surveyor& as_requested,
                                       const Surveyor& as_repaired,
                                       const Circumstances& circumstances) {
  auto next = recipe;
  for (const auto& pipeline : circumstances.unit.pipelines) {
    // One that stands in for an old target never had the newer code.
    if (recipe.mode(pipeline.name) != WarpMode::Lockstep || pipeline.lockstep) continue;
    const auto& before = as_requested(pipeline.name);
    const auto& after = as_repaired(pipeline.name);
    // A host that goes by ptxVersion expects the values of the target that it finds there.
    if (before.reads_ptx_version ? !after.lacks_code_of(before) : !after.differs_from(before))
      continue;
    const bool must_agree = before.uses_cub || before.reads_ptx_version;
    next.modes[pipeline.name] = must_agree ? WarpMode::Synchronised : WarpMode::LockstepLabel;
  }
  return next == recipe ? std::nullopt : std::optional(next);
}

}  // namespace nvcc_guard::compat
