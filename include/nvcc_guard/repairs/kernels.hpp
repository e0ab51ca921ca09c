// What a preprocessed text shows of its kernels' linkage.
#pragma once

#include <string_view>

namespace nvcc_guard::repairs {

struct Kernels {
  // One may be defined elsewhere.
  bool has_prototype = false;
  bool has_template = false;
  // Explicitly, or as a specialisation, which serves no purpose but a launch from another file.
  bool instantiates_template = false;
};

// Adds to what has been found in other texts.
Kernels kernels_in(std::string_view preprocessed, Kernels found = {});

}  // namespace nvcc_guard::repairs
