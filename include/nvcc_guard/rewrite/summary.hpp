// What a program's own files, as against the toolkit's, do in one preprocessed text.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "nvcc_guard/rewrite/source.hpp"

namespace nvcc_guard::rewrite {

struct SourceSummary {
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
  bool lacks_code_of(const SourceSummary& before) const;
  // The same, or a line reads differently, as through a macro that such an #if chose.
  bool differs_from(const SourceSummary& before) const;
};

SourceSummary summarise(const Source& source);

// The maskless intrinsics with reserved names that a source calls, before any preprocessing.
Strings maskless_calls(std::string_view source);

}  // namespace nvcc_guard::rewrite
