#pragma once

#include "nvcc_guard/policy/finding.hpp"

namespace nvcc_guard::cli {

// What a whole build had repaired and lost, since pip and its kin hide the lines that said so.
// Empty if there is nothing to say.
std::string summary_of_run(const policy::Findings& findings);

}  // namespace nvcc_guard::cli
