#include "refusals.hpp"

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/targets/torch_targets.hpp"
#include "nvcc_guard/toolkit/host_versions.hpp"
#include "nvcc_guard/toolkit/locate.hpp"
#include "project.hpp"

namespace nvcc_guard::pytorch {

std::optional<InstalledToolkit> fitting_toolkit(arch::Version wanted,
                                                const base::Environment& environment,
                                                const std::string& memo_folder) {
  const auto distance = [&](const toolkit::Toolkit& one) {
    return std::abs(one.version.minor - wanted.minor);
  };
  std::optional<InstalledToolkit> best;
  for (const auto& nvcc : toolkit::installed(environment)) {
    const auto facts = toolkit::recall(nvcc, environment, memo_folder);
    if (!facts || facts->version.major != wanted.major) continue;
    if (!best || distance(*facts) < distance(best->facts)) best = InstalledToolkit{nvcc, *facts};
  }
  return best;
}

Refusal toolkit_refusal(const Installation& torch, std::optional<arch::Version> found,
                        const std::optional<InstalledToolkit>& fitting) {
  const auto name = "PyTorch " + torch.version.text();
  if (!torch.cuda) {
    return {"torch-toolkit",
            name +
                " is a build without CUDA, and compiles no CUDA code; install a build of "
                "PyTorch for CUDA"};
  }
  const auto cause = base::format("{} was built with CUDA {}, and {}", name, torch.cuda->text(),
                                  found ? "refuses CUDA " + found->text() : "no toolkit was found");
  if (fitting) return {"torch-toolkit", cause, std::string(kNvccVariable), fitting->nvcc};
  return {
      "torch-toolkit",
      base::format("{}; install CUDA {} and put its nvcc on PATH{}", cause, torch.cuda->text(),
                   found ? base::format(", or install a PyTorch for CUDA {}", found->major) : "")};
}

// The table is a copy of nvcc's limits, and stricter for some releases. nvcc checks its own.
std::optional<Refusal> compiler_refusal(const Installation& torch, arch::Version toolkit,
                                        const base::Environment& environment) {
  constexpr std::string_view kVariable = "TORCH_DONT_CHECK_COMPILER_ABI";
  const auto limit = torch.first_refused_compiler(toolkit);
  if (base::kIsWindows || !limit ||
      base::has(Strings{"ON", "1", "YES", "TRUE", "Y"}, environment.get(kVariable)))
    return std::nullopt;
  const auto version = toolkit::identify_compiler(torch.compiler, environment).version;
  if (version < *limit) return std::nullopt;
  return Refusal{"torch-host-compiler",
                 base::format("PyTorch {}'s own table refuses {} {} with CUDA {}, which is for "
                              "nvcc to judge",
                              torch.version.text(), torch.compiler, version, toolkit.text()),
                 std::string(kVariable), "1"};
}

std::optional<Refusal> no_gpu_refusal(const Installation& torch, const toolkit::Toolkit& toolkit,
                                      const std::vector<arch::Capability>& gpus) {
  const auto list = targets::torch_targets_for(gpus, toolkit, torch.known_targets());
  if (list.empty()) return std::nullopt;
  return Refusal{"torch-no-gpu",
                 base::format("PyTorch takes its default targets from a GPU, and none is visible, "
                              "so they must be named for {}",
                              gpus.empty() ? "every GPU that it and the toolkit serve"
                                           : "the GPUs of the gpus setting"),
                 std::string(kListVariable), list};
}

std::optional<Refusal> list_refusal(const Installation& torch, const toolkit::Toolkit& toolkit,
                                    const std::string& list) {
  const auto known = torch.known_targets();
  if (known.empty()) return std::nullopt;
  const auto fitted = targets::fit_torch_targets(list, toolkit, known);
  if (fitted.unknown.empty()) return std::nullopt;
  const auto cause = base::format("PyTorch {} does not know \"{}\" in {}", torch.version.text(),
                                  base::join(fitted.unknown, "\", \""), kListVariable);
  if (fitted.list.empty())
    return Refusal{"targets-rewritten",
                   base::format("{}; choose among {}", cause, base::join(known, " "))};
  return Refusal{"targets-rewritten", cause, std::string(kListVariable), fitted.list,
                 fitted.losses};
}

}  // namespace nvcc_guard::pytorch
