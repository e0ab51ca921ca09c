#include "nvcc_guard/targets/torch_targets.hpp"

#include "nvcc_guard/base/format.hpp"
#include "target_findings.hpp"

namespace nvcc_guard::targets {
namespace {

// Its warps ran in lockstep too.
constexpr Capability kOldestInTorch = 35;

std::string torch_entry(const arch::Target& target, bool with_ptx) {
  return arch::dotted(target.arch.capability) +
         (target.arch.suffix == arch::Suffix::Specific ? "a" : "") + (with_ptx ? "+PTX" : "");
}

}  // namespace

TorchTargets repair_torch_targets(const std::string& list, const toolkit::Toolkit& toolkit) {
  Strings entries;
  Strings replaced;
  std::vector<Capability> lost;
  for (const auto& entry : base::split(list, "; ")) {
    const auto targets = arch::parse_typed_target(entry);
    auto repaired = entry;
    if (targets && arch::is_plausible(targets->front().arch) &&
        !toolkit.supports(targets->front().arch)) {
      const auto target = targets->front();
      const auto images = repair({{target, arch::virtual_of(target.arch)}}, toolkit);
      if (target.arch.capability < kOldestInTorch) {
        repaired = torch_entry({target.code, {kOldestInTorch}}, targets->size() > 1);
        base::add_unique(lost, target.arch.capability);
      } else if (target.arch.capability > toolkit.floor() && !images.empty()) {
        // A PyTorch that goes with this toolkit is no newer than it.
        repaired =
            torch_entry(images.front().target,
                        targets->size() > 1 || images.front().target.code == arch::Code::Ptx);
      }
    }
    if (repaired != entry) replaced.push_back(entry);
    base::add_unique(entries, repaired);
  }
  if (replaced.empty()) return {list};
  TorchTargets result{base::join(entries, ";")};
  result.findings.push_back(
      {policy::Severity::Note, "targets-rewritten",
       base::format("TORCH_CUDA_ARCH_LIST becomes {}, since CUDA {} does not take {}", result.list,
                    toolkit.version.text(), base::join(replaced, ", "))});
  std::sort(lost.begin(), lost.end());
  if (!lost.empty()) result.findings.push_back(gpus_lost(lost, toolkit));
  return result;
}

}  // namespace nvcc_guard::targets
