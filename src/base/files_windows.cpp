#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/base/system_windows.hpp"

// It needs windows.h before it.
#include <winioctl.h>

#include <array>
#include <atomic>

namespace nvcc_guard::base {
namespace {

bool make_folders(const std::string& path, SECURITY_ATTRIBUTES* access) {
  if (is_folder(path)) return true;
  const std::string parent(folder_of(path));
  if (parent == path || !make_folders(parent, access)) return false;
  return ::CreateDirectoryW(system_path(path).c_str(), access) != FALSE ||
         (::GetLastError() == ERROR_ALREADY_EXISTS && is_folder(path));
}

// REPARSE_DATA_BUFFER for a junction, which only the driver kit declares.
struct Junction {
  DWORD tag = IO_REPARSE_TAG_MOUNT_POINT;
  WORD data_bytes = 0;
  WORD reserved = 0;
  WORD target_offset = 0;
  WORD target_bytes = 0;
  WORD label_offset = 0;
  WORD label_bytes = 0;
  std::array<wchar_t, 4096> names{};
};

bool point_at(const std::string& folder, const std::string& target) {
  constexpr std::size_t kHeaderBytes = 8;
  constexpr std::size_t kOffsetsBytes = 8;
  const auto name = L"\\??\\" + widen(native_path(target));
  Junction junction;
  if (name.size() + 2 > junction.names.size()) return false;
  name.copy(junction.names.data(), name.size());
  junction.target_bytes = static_cast<WORD>(2 * name.size());
  junction.label_offset = static_cast<WORD>(2 * (name.size() + 1));
  junction.data_bytes = static_cast<WORD>(kOffsetsBytes + 2 * (name.size() + 2));
  const OwnedHandle file(open_file(folder, GENERIC_WRITE, OPEN_EXISTING,
                                   FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT));
  DWORD returned = 0;
  return ::DeviceIoControl(file.get(), FSCTL_SET_REPARSE_POINT, &junction,
                           static_cast<DWORD>(kHeaderBytes + junction.data_bytes), nullptr, 0,
                           &returned, nullptr) != FALSE;
}

}  // namespace

void remove_file(const std::string& path) {
  const auto found = link_status(path);
  if (found && found->type == FileType::Regular) ::DeleteFileW(system_path(path).c_str());
}

void remove_tree(const std::string& path) {
  const auto found = link_status(path);
  if (!found) return;
  for (const auto& name : found->type == FileType::Folder ? list_folder(path) : Strings{})
    remove_tree(join_path(path, name));
  if (::RemoveDirectoryW(system_path(path).c_str()) == FALSE)
    ::DeleteFileW(system_path(path).c_str());
}

bool rename_file(const std::string& from, const std::string& to) {
  // It fails while anyone has either open, as a virus scanner has for a moment.
  for (std::int64_t tries = 1;; ++tries) {
    if (::MoveFileExW(system_path(from).c_str(), system_path(to).c_str(),
                      MOVEFILE_REPLACE_EXISTING) != FALSE)
      return true;
    const auto cause = ::GetLastError();
    if (tries == 8 || (cause != ERROR_ACCESS_DENIED && cause != ERROR_SHARING_VIOLATION))
      return false;
    sleep_ms(tries * tries);
  }
}

bool make_link(const std::string& target, const std::string& path) {
  if (!is_folder(target) || target.starts_with("//") ||
      ::CreateDirectoryW(system_path(path).c_str(), nullptr) == FALSE)
    return false;
  // Some file systems accept the request and do nothing.
  if (point_at(path, target) && link_status(path).value_or(FileStatus{}).type == FileType::Link)
    return true;
  ::RemoveDirectoryW(system_path(path).c_str());
  return false;
}

bool make_folders(const std::string& path) { return make_folders(path, nullptr); }

bool make_private_folder(const std::string& path) {
  if (!make_folders(path, only_for_user())) return false;
  if (is_owned_by_user(path)) return true;
  ::SetLastError(ERROR_ACCESS_DENIED);
  return false;
}

TemporaryFolder::TemporaryFolder(const std::string& parent) {
  static std::atomic<unsigned> counter;
  do {
    path_ = join_path(parent, format("nvcc-guard.{:x}.{}", own_process_id(), counter++));
    if (::CreateDirectoryW(system_path(path_).c_str(), only_for_user()) != FALSE) return;
  } while (::GetLastError() == ERROR_ALREADY_EXISTS);
  throw Error(format("cannot make a temporary folder in {}: {}", parent, last_system_error()));
}

FileLock::FileLock(const std::string& path)
    : handle_(open_file(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS)) {}

FileLock::~FileLock() { close_handle(handle_); }

bool FileLock::try_lock() const {
  // A second lock by the same holder would fail.
  OVERLAPPED start{};
  ::UnlockFileEx(native(handle_), 0, 1, 0, &start);
  return ::LockFileEx(native(handle_), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                      &start) != FALSE;
}

}  // namespace nvcc_guard::base
