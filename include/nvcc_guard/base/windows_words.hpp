// A Windows program gets one line, which its C runtime cuts into words.
#pragma once

#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::base {

Strings split_windows_words(std::string_view line);
// The line that gives exactly these words.
std::string join_windows_words(const Strings& words);

}  // namespace nvcc_guard::base
