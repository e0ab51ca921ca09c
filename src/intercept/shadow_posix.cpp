#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/system.hpp"
#include "shadow_parts.hpp"

namespace nvcc_guard::intercept {

void place_likeness(const std::string& target, const std::string& path) {
  if (base::link_status(path) && base::real_path(path) == base::real_path(target)) return;
  const auto fresh = base::format("{}.{}", path, base::own_process_id());
  if (!base::make_link(target, fresh) || !base::rename_file(fresh, path)) fail_to_make(path);
}

void place_wrapper(const std::string& path) { place_likeness(base::own_program(), path); }

}  // namespace nvcc_guard::intercept
