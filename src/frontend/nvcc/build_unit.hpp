#pragma once

#include "nvcc_guard/exec/job.hpp"

namespace nvcc_guard::frontend {

// Runs a unit's steps, with one recipe after another until one works or none is left.
exec::StepResult build_unit(const plan::Unit& unit, const exec::UnitContext& context);

}  // namespace nvcc_guard::frontend
