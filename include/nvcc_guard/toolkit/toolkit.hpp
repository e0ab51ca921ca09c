// What one CUDA toolkit is and can do, as its own programs report it.
#pragma once

#include <string>
#include <vector>

#include "nvcc_guard/arch/catalogue.hpp"
#include "nvcc_guard/base/environment.hpp"
#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/cmdline/options.hpp"

namespace nvcc_guard::toolkit {

struct MeasuredLimits {
  arch::Capability capability = 0;
  arch::Limits limits;

  NVCC_GUARD_FIELDS(capability, limits)
};

struct Toolkit {
  // The folder of the real nvcc, behind any forwarding script.
  std::string bin_folder;
  // The folder whose bin has ptxas and its kin. Debian keeps the real nvcc further down.
  std::string root;
  // Other software is installed there too, as in /usr or in a conda environment.
  bool shares_root = false;
  // Where cuda_runtime.h is; empty if it is not found.
  std::string header_folder;
  // What nvcc puts before PATH. It looks there first for the host compiler too.
  Strings program_folders;
  arch::Version version;
  // In rising order.
  std::vector<arch::Arch> architectures;
  arch::Arch default_architecture;
  // Options that our table lacks.
  cmdline::Options new_options;
  // For architectures that our table lacks.
  std::vector<MeasuredLimits> new_limits;
  // Whether ptxas takes PTX written for GPUs whose warps ran in lockstep.
  bool assembles_lockstep = false;
  // Those that nvcc gives the host compiler.
  Strings include_folders;
  Strings library_folders;
  // The newer flags of db/changed_flags.table that a tool does not know, as in "ptxas
  // --Ofast-compile".
  Strings unknown_flags;

  // A toolkit as the catalogue describes it, for one that is not at hand.
  static Toolkit from_catalogue(arch::Version version);

  bool supports(arch::Arch arch) const { return base::has(architectures, arch); }
  // The plain desktop architectures, in rising order.
  std::vector<arch::Capability> desktop() const;
  arch::Capability floor() const { return desktop().front(); }
  std::optional<arch::Limits> limits(arch::Capability capability) const;
  std::string program(std::string_view name) const;
  // nvcc's own, and then those in which NVIDIA's HPC SDK keeps cuBLAS and the other math libraries.
  Strings all_include_folders() const;
  Strings all_library_folders() const;

  NVCC_GUARD_FIELDS(bin_folder, root, shares_root, header_folder, program_folders, version,
                    architectures, default_architecture, new_options, new_limits,
                    assembles_lockstep, include_folders, library_folders, unknown_flags)
};

// Asks this nvcc, which takes a few tenths of a second.
base::Result<Toolkit> probe(const std::string& nvcc, const base::Environment& environment);

// As probe, but remembered in `memo_folder` until the toolkit's programs change.
base::Result<Toolkit> recall(const std::string& nvcc, const base::Environment& environment,
                             const std::string& memo_folder);

// The architectures that the text of `nvcc --help` allows.
std::vector<arch::Arch> architectures_in_help(std::string_view help);

}  // namespace nvcc_guard::toolkit
