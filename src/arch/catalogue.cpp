#include "nvcc_guard/arch/catalogue.hpp"

#include "nvcc_guard/base/strings.hpp"
#include "nvcc_guard/base/table.hpp"

namespace nvcc_guard::arch {
namespace {

int number(std::string_view cell) { return static_cast<int>(base::to_integer(cell).value()); }

std::vector<Entry> read_catalogue() {
  std::vector<Entry> entries;
  for (const auto& row : base::read_table("architectures")) {
    entries.push_back(
        {.capability = number(row["capability"]),
         .tegra = row["kind"] == "tegra",
         .first = Version::parse(row["first"]).value(),
         .last = Version::parse(row["last"]),
         .limits = {number(row["threads"]), number(row["blocks"])},
         .first_specific = Version::parse(row["a"]),
         .first_family = Version::parse(row["f"]),
         .renamed = row["renamed"].empty() ? std::nullopt : std::optional(number(row["renamed"]))});
  }
  return entries;
}

// A renamed GPU is the same GPU under both names.
Capability current_name(Capability capability) {
  const auto* entry = find_entry(capability);
  return entry != nullptr && entry->renamed && entry->last ? *entry->renamed : capability;
}

}  // namespace

const std::vector<Entry>& catalogue() {
  static const auto kEntries = read_catalogue();
  return kEntries;
}

const Entry* find_entry(Capability capability) {
  for (const auto& entry : catalogue()) {
    if (entry.capability == capability) return &entry;
  }
  return nullptr;
}

bool is_tegra(Capability capability) {
  const auto* entry = find_entry(capability);
  return entry != nullptr && entry->tegra;
}

bool is_plausible(Arch arch) {
  if (find_entry(arch.capability) != nullptr) return first_toolkit(arch).has_value();
  // The generations below 10.0 are complete, so an unknown name there is a slip.
  return major_of(arch.capability) >= 10 && major_of(arch.capability) < 20;
}

std::optional<Version> first_toolkit(Arch arch) {
  const auto* entry = find_entry(arch.capability);
  if (entry == nullptr) return std::nullopt;
  if (arch.plain()) return entry->first;
  return arch.suffix == Suffix::Specific ? entry->first_specific : entry->first_family;
}

std::vector<Arch> supported_by(Version toolkit) {
  std::vector<Arch> supported;
  for (const auto& entry : catalogue()) {
    if (entry.last && *entry.last < toolkit) continue;
    for (const auto suffix : {Suffix::None, Suffix::Family, Suffix::Specific}) {
      const Arch arch{entry.capability, suffix};
      const auto first = first_toolkit(arch);
      if (first && *first <= toolkit) supported.push_back(arch);
    }
  }
  return supported;
}

Arch virtual_of(Arch real) { return real.capability == 21 ? Arch{20} : real; }

bool runs_on(const Target& target, Capability gpu) {
  const auto built = current_name(target.arch.capability);
  gpu = current_name(gpu);
  if (built == gpu) return true;
  if (built > gpu || target.arch.suffix == Suffix::Specific) return false;
  if (target.code != Code::Sass && target.arch.plain()) return true;
  return major_of(built) == major_of(gpu) && !is_tegra(built) && !is_tegra(gpu);
}

bool covers(const Images& images, Capability gpu) {
  return base::any_of(images, [&](const Image& image) { return runs_on(image.target, gpu); });
}

bool covers(const Images& images, Capability gpu, Code code) {
  return base::any_of(images, [&](const Image& image) {
    return image.target.code == code && runs_on(image.target, gpu);
  });
}

}  // namespace nvcc_guard::arch
