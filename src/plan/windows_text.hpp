// The dry run of nvcc.exe, whose lines are for cmd.exe.
#pragma once

#include "nvcc_guard/plan/plan.hpp"

namespace nvcc_guard::plan {

bool is_windows_dry_run(std::string_view dry_run);

// Fills in all of the plan but its units and its finish.
base::Result<std::vector<Step>> read_windows_steps(std::string_view dry_run, Plan& plan);

}  // namespace nvcc_guard::plan
