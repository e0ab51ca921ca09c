#include <array>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/repairs/warp.hpp"
#include "steps.hpp"

namespace nvcc_guard::repairs {
namespace {

using plan::Step;
using plan::Tool;

constexpr std::string_view kArchMacro = "-D__CUDA_ARCH__=";
constexpr std::string_view kArchListMacro = "-D__CUDA_ARCH_LIST__=";
constexpr std::array<std::string_view, 4> kModeNames{"as-requested", "lockstep", "lockstep-label",
                                                     "synchronised"};

bool is_warps(const repair::Fix& fix) {
  return base::has(fix.rule->trigger.kinds, diag::Kind::MasklessCode);
}

void compile_for_lockstep_target(Step& step, const toolkit::Toolkit& toolkit) {
  if (step.tool == Tool::Cicc) {
    // From 13.0 on cicc refuses it, and the PTX is relabelled afterwards.
    const auto lowest = toolkit.supports({kLockstepTarget}) ? kLockstepTarget : toolkit.floor();
    std::replace(step.arguments.begin(), step.arguments.end(), step.target,
                 base::format("compute_{}", lowest));
  } else if (step.tool == Tool::Preprocessor) {
    std::erase_if(step.arguments, [](const std::string& word) {
      return word.starts_with("-D__CUDA_ARCH_") && !word.starts_with(kArchListMacro);
    });
    step.arguments.insert(std::find(step.arguments.begin(), step.arguments.end(), "-E"),
                          base::format("{}{}0", kArchMacro, kLockstepTarget));
  }
}

// Thrust and CUB put the list in their namespace, so the host and every target must agree on it.
void update_arch_list(plan::Unit& unit, const repair::RepairSet& repairs) {
  std::set<arch::Capability> capabilities;
  for (const auto& pipeline : unit.pipelines) {
    const bool lowered = warp_mode(repairs, pipeline.name) == WarpMode::Lockstep;
    capabilities.insert(lowered ? kLockstepTarget : pipeline.source.capability);
  }
  Strings values;
  for (const auto capability : capabilities) values.push_back(std::to_string(10 * capability));
  for (auto& step : unit.steps) {
    for (auto& word : step.arguments) {
      if (word.starts_with(kArchListMacro))
        word = std::string(kArchListMacro) + base::join(values, ",");
    }
  }
}

// Under -ptx no ptxas would notice instructions that the new label does not allow.
void check_relabelled_ptx(plan::Unit& unit, const repair::RepairSet& repairs) {
  const auto& last = unit.steps.back();
  if (last.tool != Tool::Cicc || !in_lockstep(repairs, last.pipeline)) return;
  Step check{.tool = Tool::Ptxas,
             .arguments = {"ptxas", "-arch=" + last.target, "--compile-only", last.outputs.front()},
             .inputs = {last.outputs.front()},
             .pipeline = last.pipeline,
             .target = last.target};
  unit.steps.push_back(std::move(check));
}

}  // namespace

bool has_warp_shim(const repair::RepairSet& repairs) {
  return base::any_of(repairs.fixes, is_warps);
}

WarpMode warp_mode(const repair::RepairSet& repairs, const std::string& pipeline) {
  auto mode = WarpMode::AsRequested;
  for (const auto& fix : repairs.fixes) {
    const auto* name = std::find(kModeNames.begin(), kModeNames.end(), fix.value);
    if (is_warps(fix) && fix.subject == pipeline && name != kModeNames.end())
      mode = std::max(mode, static_cast<WarpMode>(name - kModeNames.begin()));
  }
  return mode;
}

bool in_lockstep(const repair::RepairSet& repairs, const std::string& pipeline) {
  const auto mode = warp_mode(repairs, pipeline);
  return mode == WarpMode::Lockstep || mode == WarpMode::LockstepLabel;
}

void set_warp_mode(const repair::Rule& rule, const std::string& pipeline, WarpMode mode,
                   repair::Review& review) {
  review.add({&rule, pipeline, std::string(kModeNames.at(static_cast<std::size_t>(mode)))});
}

void plan_warp_modes(plan::Unit& unit, const repair::RepairSet& repairs,
                     const repair::RepairContext& context) {
  bool lowered = false;
  for (auto& step : unit.steps) {
    const auto mode = warp_mode(repairs, step.pipeline);
    Strings macros{"__NVCC_GUARD_RENAMED"};
    if (mode != WarpMode::Synchronised) macros.emplace_back("__NVCC_GUARD_LOCKSTEP");
    if (step.tool == Tool::Preprocessor) force_include(step, context, "nvcc_guard/warp.h", macros);
    if (mode != WarpMode::Lockstep) continue;
    compile_for_lockstep_target(step, context.toolkit);
    lowered = true;
  }
  if (lowered) update_arch_list(unit, repairs);
  check_relabelled_ptx(unit, repairs);
}

policy::Finding lockstep_kept(bool stands_in, policy::WarpSetting setting) {
  std::string reason = "the code has shuffles or votes without a mask";
  if (stands_in) reason = "they did on the targets that the build asks for";
  if (setting == policy::WarpSetting::Lockstep) reason = "the warp setting says so";
  return {policy::Severity::Note, "lockstep-warps",
          "warps are built to run in lockstep, since " + reason +
              "; NVCC_GUARD_WARP=independent turns this off"};
}

policy::Finding lockstep_lost(const std::string& reason, policy::WarpSetting setting) {
  if (setting == policy::WarpSetting::Independent) {
    return {policy::Severity::Note, "warps-synchronised",
            "shuffles and votes without a mask get the active lanes as their mask, since the "
            "warp setting is independent"};
  }
  return {policy::Severity::Warning, "lockstep-lost",
          "old warp code does not get lockstep warps, since " + reason +
              "; shuffles and votes now join only the lanes that happen to be together, so check "
              "the results, or port the code to the _sync intrinsics",
          true};
}

}  // namespace nvcc_guard::repairs
