#include "nvcc_guard/toolkit/toolkit.hpp"

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"

namespace nvcc_guard::toolkit {
namespace {

// The SDK has cuda/12.4 beside math_libs/12.4.
Strings with_math(Strings folders, const std::string& root, std::string_view part) {
  const auto real = base::real_path(root).value_or(root);
  const auto math =
      base::real_path(base::format("{}/../../math_libs/{}/{}", real, base::file_name(real), part));
  if (math) folders.push_back(*math);
  return folders;
}

}  // namespace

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

Strings Toolkit::all_include_folders() const { return with_math(include_folders, root, "include"); }

Strings Toolkit::all_library_folders() const { return with_math(library_folders, root, "lib64"); }

}  // namespace nvcc_guard::toolkit
