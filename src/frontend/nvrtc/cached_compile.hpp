#pragma once

#include "repaired_compile.hpp"

namespace nvcc_guard::nvrtc {

// From the cache if it is there, and with its findings announced.
Outputs cached_compile(const Program& program, const Options& options,
                       const ProcessContext& process);

}  // namespace nvcc_guard::nvrtc
