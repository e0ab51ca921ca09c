// The options and variables of `srun` for one step.
#pragma once

#include "nvcc_guard/base/process.hpp"

namespace nvcc_guard::exec {

// It lacks only the program to run. `options` are the user's.
base::Command srun_command(const base::Environment& environment, Strings options,
                           Strings avoided_nodes);

// The lines that srun printed, less the task's number that --label puts before each.
Strings unlabelled_lines(std::string_view output);

}  // namespace nvcc_guard::exec
