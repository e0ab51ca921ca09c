#include "nvcc_guard/toolkit/toolkit.hpp"

#include "nvcc_guard/base/path.hpp"

namespace nvcc_guard::toolkit {

Toolkit Toolkit::from_catalogue(arch::Version version) {
  Toolkit toolkit;
  toolkit.version = version;
  toolkit.architectures = arch::supported_by(version);
  // 11.x and 12.x default to a target above their lowest.
  toolkit.default_architecture = {version.major == 11 || version.major == 12 ? 52
                                                                             : toolkit.floor()};
  toolkit.assembles_lockstep = true;
  return toolkit;
}

std::vector<arch::Capability> Toolkit::desktop() const {
  std::vector<arch::Capability> found;
  for (const auto& arch : architectures) {
    if (arch.plain() && !arch::is_tegra(arch.capability)) found.push_back(arch.capability);
  }
  return found;
}

std::optional<arch::Limits> Toolkit::limits(arch::Capability capability) const {
  if (const auto* entry = arch::find_entry(capability)) return entry->limits;
  for (const auto& measured : new_limits) {
    if (measured.capability == capability) return measured.limits;
  }
  return std::nullopt;
}

std::string Toolkit::program(std::string_view name) const {
  const auto folder = name == "nvcc" || root.empty() ? bin_folder : base::join_path(root, "bin");
  return base::join_path(folder, base::program_name(name));
}

}  // namespace nvcc_guard::toolkit
