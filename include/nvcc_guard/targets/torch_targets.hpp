// PyTorch stops at an entry of TORCH_CUDA_ARCH_LIST that it does not know, before it calls nvcc.
#pragma once

#include "nvcc_guard/targets/decide.hpp"

namespace nvcc_guard::targets {

struct TorchTargets {
  std::string list;
  policy::Findings findings{};
};

// Entries that PyTorch knows are left for the target policy, which keeps their meaning.
TorchTargets repair_torch_targets(const std::string& list, const toolkit::Toolkit& toolkit);

}  // namespace nvcc_guard::targets
