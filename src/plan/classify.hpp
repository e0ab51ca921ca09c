#pragma once

#include <vector>

#include "nvcc_guard/plan/plan.hpp"

namespace nvcc_guard::plan {

// Works out from a command's words which tool it is, and what it reads and writes.
Step classify(Strings arguments, const std::vector<Step>& earlier);

}  // namespace nvcc_guard::plan
