// What the wrappers under one `run` have seen of PyTorch.
#pragma once

#include "nvcc_guard/base/environment.hpp"
#include "project.hpp"

namespace nvcc_guard::pytorch {

// The state of a build at the moment that PyTorch began its checks.
struct CheckedBuild {
  Project project;
  std::string list;

  NVCC_GUARD_FIELDS(project, list)
};

struct NvccCalls {
  // Some setup.py has called nvcc.
  bool any = false;
  // The last one that asked for nvcc's version, if no compile followed.
  std::optional<CheckedBuild> stopped{};
};

NvccCalls nvcc_calls_of_run(const base::Environment& environment);

}  // namespace nvcc_guard::pytorch
