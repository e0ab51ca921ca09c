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

struct FittedTargets {
  // The entries that PyTorch refuses.
  Strings unknown{};
  // Empty if one of those has no equal.
  std::string list{};
  policy::Findings losses{};
};

// The same, for a PyTorch whose entries are `known`.
FittedTargets fit_torch_targets(const std::string& list, const toolkit::Toolkit& toolkit,
                                const Strings& known);

// The list for these GPUs. With none, the shortest that runs on all that toolkit and PyTorch serve.
std::string torch_targets_for(const std::vector<arch::Capability>& gpus,
                              const toolkit::Toolkit& toolkit, const Strings& known);

}  // namespace nvcc_guard::targets
