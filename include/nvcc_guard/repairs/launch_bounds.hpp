// Launch bounds that a target cannot hold, for the frontends, which run ptxas.
#pragma once

#include "nvcc_guard/repair/context.hpp"

namespace nvcc_guard::repairs {

// It is for LTO code, whose ptxas runs inside nvlink.
bool has_bounds_shim(const repair::RepairSet& repairs);
// The macros that shims/nvcc_guard/launch_bounds.h takes, each as NAME=value.
Strings launch_bounds_macros(const arch::Images& images, const toolkit::Toolkit& toolkit);
policy::Finding bounds_changed(const std::string& target, bool clamped);

}  // namespace nvcc_guard::repairs
