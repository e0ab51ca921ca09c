// A symbolic link needs a privilege, and a hard link would change the toolkit's own file. So a
// folder becomes a junction, and a file a copy.
#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/base/system_windows.hpp"
#include "nvcc_guard/intercept/shadow.hpp"
#include "shadow_parts.hpp"

namespace nvcc_guard::intercept {

void place_likeness(const std::string& target, const std::string& path) {
  // They run to gigabytes, and programs find them on PATH.
  constexpr std::uint64_t kLargestLibrary = std::uint64_t{8} << 20U;
  const auto real = base::status(target);
  const auto there = base::link_status(path);
  if (!real || (there && there->type == base::FileType::Link)) return;
  if (real->type == base::FileType::Folder) {
    if (!there && base::make_link(base::real_path(target).value_or(target), path)) return;
    make_folder(path);
    // Another build may have made the junction meanwhile, and nothing must go through it.
    if (base::link_status(path).value_or(base::FileStatus{}).type != base::FileType::Folder) return;
    for (const auto& name : base::list_folder(target))
      place_likeness(base::join_path(target, name), base::join_path(path, name));
    return;
  }
  if ((there && there->size == real->size && there->modified_ns >= real->modified_ns) ||
      (real->size > kLargestLibrary && base::same_path(base::extension(target), ".dll")))
    return;
  const auto fresh = base::format("{}.{}", path, base::own_process_id());
  if (::CopyFileW(base::system_path(target).c_str(), base::system_path(fresh).c_str(), FALSE) ==
      FALSE)
    fail_to_make(path);
  // One that is running cannot be replaced, and will do for now.
  const bool placed = base::rename_file(fresh, path) || base::status(path);
  base::remove_file(fresh);
  if (!placed) fail_to_make(path);
}

// A copy of this program would miss its libraries and shims, and go stale with an upgrade.
void place_wrapper(const std::string& path) {
  const auto prefix = base::folder_of(base::folder_of(base::own_program()));
  const auto launcher = base::join_path(prefix, "lib/nvcc-guard/nvcc-guard-launcher.exe");
  if (!base::is_program(launcher))
    throw base::Error(base::format("{} is missing; install nvcc-guard again", launcher));
  write_note(base::join_path(base::folder_of(path), kWrapperNote), base::own_program());
  place_likeness(launcher, path);
}

}  // namespace nvcc_guard::intercept
