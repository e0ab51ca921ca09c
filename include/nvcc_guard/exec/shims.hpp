#pragma once

#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"

namespace nvcc_guard::exec {

// The folder that holds nvcc_guard.h, found from where this program is.
inline std::string shim_folder() {
  const auto prefix = base::folder_of(base::folder_of(base::own_program()));
  return base::join_path(prefix, "share/nvcc-guard/shims");
}

}  // namespace nvcc_guard::exec
