#pragma once

#include "nvcc_guard/targets/decide.hpp"

namespace nvcc_guard::targets {

// Removes from -Xptxas and -Xnvlink any -arch that the toolkit lacks, which nvcc does not check.
void drop_unsupported_tool_targets(Decision& decision, const toolkit::Toolkit& toolkit);

}  // namespace nvcc_guard::targets
