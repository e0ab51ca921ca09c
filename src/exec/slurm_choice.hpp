// Which steps go to the cluster.
#pragma once

#include "nvcc_guard/exec/job.hpp"

namespace nvcc_guard::exec {

// Whether the step reads nothing but its inputs and the toolkit, and is expected to take long.
bool is_worth_sending(const plan::Step& step, const UnitContext& context);

}  // namespace nvcc_guard::exec
