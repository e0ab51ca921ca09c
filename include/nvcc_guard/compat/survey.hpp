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
    // The lines that preprocessing kept, in rising order.
    std::vector<std::int64_t> lines;
  };

  bool uses_maskless = false;
  // Thrust and CUB choose kernels at run time by the PTX's target.
  bool dispatches_on_ptx_target = false;
  std::map<std::string, File> files;

  // Whether code that `before` has is missing here, as behind #if __CUDA_ARCH__ >= 700.
  bool lacks_code_of(const Survey& before) const;
};

// `foreign_folders` hold the toolkit's headers and our shims.
Survey survey(const std::vector<plan::Region>& regions, const Strings& foreign_folders);

// Whether a compiler's diagnostics, or a source, name a maskless shuffle or vote.
bool names_maskless_intrinsic(std::string_view text);

// Gives the toolkit's maskless intrinsics other names, to make way for the shim's.
std::string rename_toolkit_intrinsics(const std::vector<plan::Region>& regions,
                                      const Strings& foreign_folders);

}  // namespace nvcc_guard::compat
