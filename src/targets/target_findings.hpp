// The words for what the target policy did. None may hold "-arch compute_": CMake takes the
// first such text in a compiler's output for the project's default architecture.
#pragma once

#include "images.hpp"

namespace nvcc_guard::targets {

std::vector<Capability> lost_gpus(const Images& requested, const Images& result);

policy::Finding targets_rewritten(const Images& requested, const Images& result,
                                  const Toolkit& toolkit);
policy::Finding targets_chosen(policy::TargetMode mode, const Images& result);
policy::Finding gpus_lost(const std::vector<Capability>& lost, const Toolkit& toolkit);
policy::Finding no_local_gpu();
policy::Finding suffix_refused(const Image& image, const Toolkit& toolkit);
policy::Finding gpus_too_old(const std::vector<Capability>& gpus, const Toolkit& toolkit);

// Warnings for local GPUs that the images will not run on. Without `each_one`, only if that
// is all of them.
policy::Findings check_local_gpus(const Images& images, const Toolkit& toolkit,
                                  const toolkit::Machine& machine, bool each_one);

}  // namespace nvcc_guard::targets
