#pragma once

#include "job.hpp"

namespace nvcc_guard::driver {

// Runs a unit's steps, with one recipe after another until one works or none is left.
StepResult build_unit(const plan::Unit& unit, const Workshop& workshop);

}  // namespace nvcc_guard::driver
