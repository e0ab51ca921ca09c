// cudafe++ writes the module id, and each cicc reads it (plan/module_id.hpp).
#pragma once

#include "nvcc_guard/exec/tool_run.hpp"

namespace nvcc_guard::exec {

// Makes the id that a step wrote for a file with no external symbol the same from run to run.
void settle_module_id(const plan::Step& step, StepResult& result, const UnitContext& context,
                      Lane& lane);

// Runs a cicc that reads the id. If cudafe++ is not done, this does not wait for it: cicc works
// the id out for itself, and is run again in the rare case that the two differ.
StepResult execute_ahead_of_module_id(const plan::Step& step, const UnitContext& context,
                                      Lane& lane);

}  // namespace nvcc_guard::exec
