#pragma once

#include <cstdint>

#include "nvcc_guard/cache/layout.hpp"

namespace nvcc_guard::daemon {

// Serves until it is stopped, has been idle for `idle_limit_ms`, or loses its folder; 0 is no
// limit. Returns at once if another daemon has the folder. Throws Error if it cannot listen.
void serve(const cache::Layout& layout, std::int64_t idle_limit_ms);

}  // namespace nvcc_guard::daemon
