// A source as the preprocessor's first phases leave it: one kind of line end, and no splices.
#pragma once

#include <string_view>

#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::cache {

// Compilers and their options differ over trigraphs and over blanks after a backslash. A text that
// has those gets one reading for each choice.
Strings readings_of(std::string_view text);

}  // namespace nvcc_guard::cache
