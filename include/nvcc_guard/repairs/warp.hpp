// Old warp code, for the frontends, which edit the PTX between cicc and ptxas.
#pragma once

#include "nvcc_guard/repair/hook.hpp"

namespace nvcc_guard::repairs {

// The last desktop target whose warps ran in lockstep.
constexpr arch::Capability kLockstepTarget = 61;

// A pipeline only ever moves on to a later one.
enum class WarpMode {
  AsRequested,
  // Preprocessed and labelled for kLockstepTarget, then assembled for the real target.
  Lockstep,
  // Only labelled so, for a file that has code for newer targets which it would otherwise lose.
  LockstepLabel,
  // Maskless instructions get .sync and the active lanes.
  Synchronised,
};

bool has_warp_shim(const repair::RepairSet& repairs);
WarpMode warp_mode(const repair::RepairSet& repairs, const std::string& pipeline);
bool in_lockstep(const repair::RepairSet& repairs, const std::string& pipeline);
void set_warp_mode(const repair::Rule& rule, const std::string& pipeline, WarpMode mode,
                   repair::Review& review);

// Changes the steps to those that carry the modes out.
void plan_warp_modes(plan::Unit& unit, const repair::RepairSet& repairs,
                     const repair::RepairContext& context);

// `stands_in` is for an image that takes a retired target's place.
policy::Finding lockstep_kept(bool stands_in, policy::WarpSetting setting);
policy::Finding lockstep_lost(const std::string& reason, policy::WarpSetting setting);

}  // namespace nvcc_guard::repairs
