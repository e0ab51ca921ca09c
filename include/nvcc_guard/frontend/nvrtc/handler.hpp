// A program's calls of NVRTC, with the target policy, the shims and the cache between.
#pragma once

#include "nvcc_guard/frontend/nvrtc/hook.hpp"

namespace nvcc_guard::nvrtc {

// Any thread may call it. After a fault of ours, the real NVRTC gets the call as it was made.
int handle(const Call& call) noexcept;

}  // namespace nvcc_guard::nvrtc
