// cicc and ptxas as Slurm job steps. Each gets a folder of its own on the shared disk, so a node
// that was given up on can harm nothing by going on.
#pragma once

#include "nvcc_guard/exec/job.hpp"
#include "nvcc_guard/exec/scheduler.hpp"

namespace nvcc_guard::exec {

// Nothing where the step is not worth sending, or did not succeed there: it is then to run here.
std::optional<cache::Transcript> run_on_cluster(const plan::Step& step, const UnitContext& context,
                                                Lane& lane);

}  // namespace nvcc_guard::exec
