#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/compat/recipe.hpp"

namespace nvcc_guard::compat {
namespace {

using policy::Finding;
using policy::Severity;

std::string why_no_lockstep(const plan::Pipeline& pipeline, const Circumstances& circumstances) {
  std::string reason = "the file also uses features that GPUs with lockstep warps never had";
  if (!circumstances.toolkit.assembles_lockstep)
    reason = "this toolkit's ptxas no longer builds them";
  if (gives_ir(circumstances.unit, pipeline.name))
    reason = "LTO and OptiX code cannot ask for them";
  return reason;
}

std::optional<Finding> finding_for(const plan::Pipeline& pipeline, const Recipe& recipe,
                                   const Circumstances& circumstances) {
  const auto setting = circumstances.settings.warp;
  if (recipe.mode(pipeline.name) == WarpMode::Synchronised)
    return lockstep_lost(why_no_lockstep(pipeline, circumstances), setting);
  if (!recipe.in_lockstep(pipeline.name)) return std::nullopt;
  return lockstep_kept(pipeline.lockstep, setting);
}

}  // namespace

Finding lockstep_kept(bool stands_in, policy::WarpSetting setting) {
  std::string reason = "the code has shuffles or votes without a mask";
  if (stands_in) reason = "they did on the targets that the build asks for";
  if (setting == policy::WarpSetting::Lockstep) reason = "the warp setting says so";
  return {Severity::Note, "lockstep-warps",
          "warps are built to run in lockstep, since " + reason +
              "; NVCC_GUARD_WARP=independent turns this off"};
}

Finding lockstep_lost(const std::string& reason, policy::WarpSetting setting) {
  if (setting == policy::WarpSetting::Independent) {
    return {Severity::Note, "warps-synchronised",
            "shuffles and votes without a mask get the active lanes as their mask, since the "
            "warp setting is independent"};
  }
  return {Severity::Warning, "lockstep-lost",
          "old warp code does not get lockstep warps, since " + reason +
              "; shuffles and votes now join only the lanes that happen to be together, so check "
              "the results, or port the code to the _sync intrinsics",
          true};
}

Finding bounds_changed(const std::string& target, bool clamped) {
  return {Severity::Note, clamped ? "launch-bounds-clamped" : "launch-bounds-dropped",
          base::format("launch bounds that ask for more than {} can hold are {}; "
                       "NVCC_GUARD_LAUNCH_BOUNDS=off leaves them to ptxas",
                       target, clamped ? "lowered to fit" : "left out")};
}

policy::Findings findings_for(const Recipe& recipe, const Circumstances& circumstances) {
  policy::Findings findings;
  const auto& unit = circumstances.unit;
  const auto compiles = [](const plan::Step& step) { return step.tool == plan::Tool::Cicc; };
  if (!base::any_of(unit.steps, compiles)) return findings;
  for (const auto& pipeline : unit.pipelines) {
    if (const auto finding = finding_for(pipeline, recipe, circumstances)) {
      base::add_unique(findings, *finding);
    }
  }
  if (findings.empty() && recipe.warp_shim && !first_recipe(circumstances).warp_shim) {
    findings.push_back({Severity::Note, "warp-shim",
                        "the program's own shuffles and votes are used in place of the toolkit's"});
  }
  // Without PTX to look at, the shim is a precaution, and does only what nvlink would have done.
  const auto has_ptx = [](const plan::Step& step) { return step.has("-olto"); };
  if (recipe.bounds_shim && base::any_of(unit.steps, has_ptx)) {
    findings.push_back(
        {Severity::Note, "launch-bounds-dropped",
         "in LTO code, launch bounds that ask for more than the target can hold are left out; "
         "NVCC_GUARD_LAUNCH_BOUNDS=off leaves them to nvlink"});
  }
  base::append(findings, describe(recipe.repairs));
  for (auto& finding : findings) finding.source = unit.source;
  return findings;
}

}  // namespace nvcc_guard::compat
