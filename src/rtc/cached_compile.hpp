#pragma once

#include "mender.hpp"

namespace nvcc_guard::rtc {

// From the cache if it is there, and with its findings announced.
Outputs cached_compile(const Program& program, const Options& options,
                       const Surroundings& surroundings);

}  // namespace nvcc_guard::rtc
