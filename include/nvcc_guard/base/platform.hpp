// What code outside the files for one system has to know of the difference.
#pragma once

#include <cstdint>

namespace nvcc_guard::base {

// An open file, or -1.
#ifdef _WIN32
using Handle = std::intptr_t;
constexpr bool kIsWindows = true;
#else
using Handle = int;
constexpr bool kIsWindows = false;
#endif

}  // namespace nvcc_guard::base
