// CUDA 13.0 hid kernels from other shared libraries, and kernel templates from other files.
#pragma once

#include <string_view>

#include "nvcc_guard/plan/plan.hpp"

namespace nvcc_guard::compat {

struct Kernels {
  // One may be defined elsewhere.
  bool has_prototype = false;
  bool has_template = false;
  // Explicitly, or as a specialisation, which serves no purpose but a launch from another file.
  bool instantiates_template = false;
};

Kernels kernels_in(std::string_view preprocessed);

// Whether the front end warns that a kernel template's definition is in another file.
bool launches_template_from_elsewhere(std::string_view diagnostics);

// Each returns whether the step had the new default.
bool share_kernel_templates(plan::Step& step);
bool export_kernels(plan::Step& step);

}  // namespace nvcc_guard::compat
