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

// PyTorch 2.9 has only the later name of a renamed GPU, even with a toolkit that has the earlier.
bool is_later_name(arch::Arch arch, const toolkit::Toolkit& toolkit) {
  const auto* entry = arch::find_entry(arch.capability);
  return entry != nullptr && entry->renamed && *entry->renamed < arch.capability &&
         toolkit.supports({*entry->renamed});
}

bool is_known_entry(std::string_view entry, const Strings& known) {
  if (entry.ends_with("+PTX") && base::is_digit(entry.front())) entry.remove_suffix(4);
  return base::has(known, entry);
}

// The entry that PyTorch knows and whose code runs on this GPU, or else the oldest.
std::optional<std::string> nearest_entry(arch::Target target, bool with_ptx, const Strings& known) {
  const auto is_known = [&](arch::Arch arch) {
    return base::has(known, torch_entry({target.code, arch}, false));
  };
  const auto wanted = target.arch;
  if (is_known(wanted)) return torch_entry(target, with_ptx);
  const auto* entry = arch::find_entry(wanted.capability);
  if (entry != nullptr && entry->renamed && is_known({*entry->renamed, wanted.suffix}))
    return torch_entry({target.code, {*entry->renamed, wanted.suffix}}, with_ptx);
  if (!wanted.plain() || !arch::is_plausible(wanted)) return std::nullopt;
  std::optional<Capability> nearest;
  for (const auto& one : arch::catalogue()) {
    if (!one.tegra && is_known({one.capability}) &&
        (!nearest || one.capability < wanted.capability))
      nearest = one.capability;
  }
  if (!nearest) return std::nullopt;
  const arch::Target found{arch::Code::Sass, {*nearest}};
  return torch_entry(found, with_ptx || (*nearest < wanted.capability &&
                                         !arch::runs_on(found, wanted.capability)));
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
        !toolkit.supports(targets->front().arch) &&
        !is_later_name(targets->front().arch, toolkit)) {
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

FittedTargets fit_torch_targets(const std::string& list, const toolkit::Toolkit& toolkit,
                                const Strings& known) {
  FittedTargets result;
  const auto given = base::split(list, ";, ");
  // PyTorch takes no commas, and finds an empty entry at each spare separator.
  if (base::join(given, ";") != base::replace_all(list, " ", ";")) result.unknown.push_back(list);
  Strings entries;
  std::vector<Capability> lost;
  bool is_whole = true;
  for (const auto& entry : given) {
    if (is_known_entry(entry, known)) {
      base::add_unique(entries, entry);
      continue;
    }
    base::add_unique(result.unknown, entry);
    const auto targets = arch::parse_typed_target(entry);
    const auto nearest =
        targets ? nearest_entry(targets->front(), targets->back().code == arch::Code::Ptx, known)
                : std::nullopt;
    is_whole = is_whole && nearest;
    if (!targets || !nearest) continue;
    base::add_unique(entries, *nearest);
    if (const auto gpu = targets->front().arch.capability; gpu < kOldestInTorch)
      base::add_unique(lost, gpu);
  }
  if (!is_whole) return result;
  result.list = base::join(entries, ";");
  std::sort(lost.begin(), lost.end());
  if (!lost.empty()) result.losses.push_back(gpus_lost(lost, toolkit));
  return result;
}

std::string torch_targets_for(const std::vector<Capability>& gpus, const toolkit::Toolkit& toolkit,
                              const Strings& known) {
  auto chosen = gpus;
  for (const auto gpu : gpus.empty() ? toolkit.desktop() : std::vector<Capability>{}) {
    if (base::has(known, arch::dotted(gpu)) &&
        (chosen.empty() || !arch::runs_on({arch::Code::Sass, {chosen.back()}}, gpu)))
      chosen.push_back(gpu);
  }
  if (chosen.empty()) return "";
  std::sort(chosen.begin(), chosen.end());
  Strings entries;
  for (const auto gpu : chosen)
    entries.push_back(torch_entry({arch::Code::Sass, {gpu}}, gpu == chosen.back()));
  return fit_torch_targets(base::join(entries, ";"), toolkit, known).list;
}

}  // namespace nvcc_guard::targets
