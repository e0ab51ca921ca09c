// Which steps go to the cluster.
#pragma once

#include "job.hpp"

namespace nvcc_guard::driver {

// Whether the step reads nothing but its inputs and the toolkit, and is expected to take long.
bool is_worth_sending(const plan::Step& step, const Workshop& workshop);

}  // namespace nvcc_guard::driver
