// What is known of each architecture (db/architectures.table), and which images run on it.
#pragma once

#include <optional>
#include <vector>

#include "nvcc_guard/arch/arch.hpp"

namespace nvcc_guard::arch {

// What one multiprocessor can hold at once.
struct Limits {
  int threads = 0;
  int blocks = 0;

  bool operator==(const Limits&) const = default;
  NVCC_GUARD_FIELDS(threads, blocks)
};

struct Entry {
  Capability capability = 0;
  bool tegra = false;
  Version first;
  std::optional<Version> last;
  Limits limits;
  std::optional<Version> first_specific;
  std::optional<Version> first_family;
  std::optional<Capability> renamed;
};

// In rising order.
const std::vector<Entry>& catalogue();
const Entry* find_entry(Capability capability);
bool is_tegra(Capability capability);
// Whether some toolkit had this name, or a later one than we know may have it.
bool is_plausible(Arch arch);
std::optional<Version> first_toolkit(Arch arch);
// What the catalogue says that a toolkit supports.
std::vector<Arch> supported_by(Version toolkit);
// The virtual architecture that -arch=sm_NN compiles from.
Arch virtual_of(Arch real);

// PTX and LTO code count as running where they can be compiled for the GPU.
bool runs_on(const Target& target, Capability gpu);
bool covers(const Images& images, Capability gpu);
bool covers(const Images& images, Capability gpu, Code code);

}  // namespace nvcc_guard::arch
