#pragma once

#include "nvcc_guard/exec/job.hpp"
#include "nvcc_guard/repair/context.hpp"

namespace nvcc_guard::frontend {

// Thrown where a repair needs nvcc to plan the command again.
struct NeedsNewPlan {
  repair::RepairSet repairs;
};

// Runs a unit's steps in the repair loop. `of_command` are the repairs that its plan has had.
exec::StepResult build_unit(const plan::Unit& unit, const exec::UnitContext& context,
                            const repair::RepairSet& of_command);

}  // namespace nvcc_guard::frontend
