// What a program's own files, as against the toolkit's, do in one preprocessed text.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "nvcc_guard/plan/preprocessed.hpp"

namespace nvcc_guard::compat {

struct Survey {
  struct File {
    bool system_header = false;
    // The lines that preprocessing kept, and a hash of each one's text. Both are sorted.
    std::vector<std::int64_t> lines;
    std::vector<std::size_t> texts;
  };

  bool uses_maskless = false;
  // Thrust and CUB choose kernels at run time by the PTX's target.
  bool uses_cub = false;
  // So does a program that asks for ptxVersion itself.
  bool reads_ptx_version = false;
  std::map<std::string, File> files;

  // Whether code that `before` has is missing here, as behind #if __CUDA_ARCH__ >= 700.
  bool lacks_code_of(const Survey& before) const;
  // The same, or a line reads differently, as through a macro that such an #if chose.
  bool differs_from(const Survey& before) const;
};

// `foreign_folders` hold the toolkit's headers and our shims.
bool is_foreign(const plan::Region& region, const Strings& foreign_folders);
Survey survey(const std::vector<plan::Region>& regions, const Strings& foreign_folders);

// Whether a compiler's diagnostics name a maskless shuffle or vote, and whether as deprecated.
bool names_maskless_intrinsic(std::string_view diagnostics);
bool deprecates_maskless_intrinsic(std::string_view diagnostics);
// The ones with reserved names that a source calls, before any preprocessing.
Strings maskless_calls(std::string_view source);

// Gives the toolkit's maskless intrinsics other names, to make way for the shim's.
std::string rename_toolkit_intrinsics(const std::vector<plan::Region>& regions,
                                      const Strings& foreign_folders);

}  // namespace nvcc_guard::compat
