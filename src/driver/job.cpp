#include "job.hpp"

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"

namespace nvcc_guard::driver {

void write_intermediate(const std::string& path, std::string_view content) {
  if (!base::replace_file(path, content)) {
    throw base::Error(base::format("cannot write {}: {}", path, base::last_system_error()));
  }
}

}  // namespace nvcc_guard::driver
