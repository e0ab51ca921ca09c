#include "nvcc_guard/exec/job.hpp"

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"

namespace nvcc_guard::exec {

void write_intermediate(const std::string& path, std::string_view content) {
  if (!base::replace_file(path, content)) {
    throw base::Error(base::format("cannot write {}: {}", path, base::last_system_error()));
  }
}

Strings device_libraries(const base::Environment& environment) {
  const auto folder = environment.get("NVVMIR_LIBRARY_DIR");
  Strings files;
  for (const auto& name : base::list_folder(folder)) files.push_back(base::join_path(folder, name));
  return files;
}

}  // namespace nvcc_guard::exec
