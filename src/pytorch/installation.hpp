// The installed PyTorch, as its files describe it. Importing it would take seconds.
#pragma once

#include "nvcc_guard/arch/arch.hpp"
#include "nvcc_guard/base/environment.hpp"

namespace nvcc_guard::pytorch {

struct Installation {
  arch::Version version;
  // The toolkit that it was built with. None for the CPU and for ROCm.
  std::optional<arch::Version> cuda{};
  bool is_rocm = false;
  // The host compiler that setuptools gives it.
  std::string compiler{};
  // The text of torch/utils/cpp_extension.py.
  std::string builder{};

  // Whether it refuses a toolkit of another major release.
  bool checks_toolkit() const;
  // What it takes in TORCH_CUDA_ARCH_LIST: numbers such as 9.0a, and names such as Ampere.
  Strings known_targets() const;
  // The first major release of its host compiler that it refuses with this toolkit.
  std::optional<std::int64_t> first_refused_compiler(arch::Version toolkit) const;
};

// Nothing if this Python does not run, or has no PyTorch.
std::optional<Installation> find_installation(Strings python, const base::Environment& environment);

}  // namespace nvcc_guard::pytorch
