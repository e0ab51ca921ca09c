// The checks of torch/utils/cpp_extension.py, foreseen: why each fails, and what makes it pass.
#pragma once

#include "installation.hpp"
#include "nvcc_guard/policy/finding.hpp"
#include "nvcc_guard/toolkit/toolkit.hpp"

namespace nvcc_guard::pytorch {

constexpr std::string_view kNvccVariable = "NVCC_GUARD_NVCC";

struct Refusal {
  std::string id;
  // With no variable, it also says what to do.
  std::string cause;
  // The build goes on with this variable.
  std::string variable{};
  std::string value{};
  policy::Findings losses{};
};

struct InstalledToolkit {
  std::string nvcc;
  toolkit::Toolkit facts;
};

// The one of PyTorch's major release that is nearest to its own.
std::optional<InstalledToolkit> fitting_toolkit(arch::Version wanted,
                                                const base::Environment& environment,
                                                const std::string& memo_folder);

// `found` is the toolkit that the build has, if any.
Refusal toolkit_refusal(const Installation& torch, std::optional<arch::Version> found,
                        const std::optional<InstalledToolkit>& fitting);
std::optional<Refusal> compiler_refusal(const Installation& torch, arch::Version toolkit,
                                        const base::Environment& environment);
// For a machine with no GPU and no list. `gpus` is the setting.
std::optional<Refusal> no_gpu_refusal(const Installation& torch, const toolkit::Toolkit& toolkit,
                                      const std::vector<arch::Capability>& gpus);
std::optional<Refusal> list_refusal(const Installation& torch, const toolkit::Toolkit& toolkit,
                                    const std::string& list);

}  // namespace nvcc_guard::pytorch
