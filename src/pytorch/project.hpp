// What a setup.py or a script asks of PyTorch, as far as its text and its own modules show.
#pragma once

#include "nvcc_guard/base/codec.hpp"
#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::pytorch {

constexpr std::string_view kListVariable = "TORCH_CUDA_ARCH_LIST";

// Something that a line of the project has.
struct Mention {
  std::string file;
  std::int64_t line = 0;
  std::string text;

  std::string place() const { return file + ':' + std::to_string(line); }
  NVCC_GUARD_FIELDS(file, line, text)
};

// A statement that sets TORCH_CUDA_ARCH_LIST.
struct OwnList {
  // Its text is empty where the list is computed.
  Mention list;
  // A list from the environment wins.
  bool is_default = false;
  // It depends on no other condition.
  bool is_certain = false;

  NVCC_GUARD_FIELDS(list, is_default, is_certain)
};

struct Project {
  // It has PyTorch compile CUDA code.
  bool builds_cuda = false;
  // Through BuildExtension, which checks the toolkit and the host compiler as `load` does not.
  bool is_checked = false;
  // It calls CMake, picks a toolkit, or replaces PyTorch's checks, so their verdict is not known.
  bool has_own_way = false;
  // It gives nvcc targets of its own, and PyTorch then adds none.
  bool names_targets = false;
  bool mentions_list = false;
  // Its pyproject.toml asks for a PyTorch to build with.
  bool requires_torch = false;
  std::vector<OwnList> own_lists;
  // Where it asks for a GPU before it builds CUDA code. The text is the variable that overrides
  // the answer, if it reads one.
  std::optional<Mention> gpu_test;
  // Of PyTorch's modules, outside any block.
  std::vector<Mention> imports;

  NVCC_GUARD_FIELDS(builds_cuda, is_checked, has_own_way, names_targets, mentions_list,
                    requires_torch, own_lists, gpu_test, imports)
};

// A file that cannot be read asks for nothing, and is left for Python to report.
Project read_project(const std::string& file);
// For the text after `python -c`.
Project read_inline_project(std::string_view code);

}  // namespace nvcc_guard::pytorch
