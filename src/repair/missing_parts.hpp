// Advice on a header or a library that is missing, and is not the toolkit's.
#pragma once

#include <string>

#include "nvcc_guard/diag/diagnostic.hpp"

namespace nvcc_guard::repair {

// Empty if nothing is known of it.
std::string missing_part(const diag::Diagnostics& diagnostics);

}  // namespace nvcc_guard::repair
