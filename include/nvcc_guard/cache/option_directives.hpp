// A host compiler's options that act as directives do.
#pragma once

#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::cache {

// The macros that `arguments` define and the headers that they include, in any spelling, as the
// text of a source. The first argument is the compiler.
std::string directives_of_options(const Strings& arguments);

}  // namespace nvcc_guard::cache
