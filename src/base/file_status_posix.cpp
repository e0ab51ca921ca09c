#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"

namespace nvcc_guard::base {
namespace {

constexpr std::int64_t kSecond = 1'000'000'000;

FileType type_of(mode_t mode) {
  if (S_ISREG(mode)) return FileType::Regular;
  if (S_ISDIR(mode)) return FileType::Folder;
  return S_ISLNK(mode) ? FileType::Link : FileType::Other;
}

std::optional<FileStatus> status_at(int folder, const char* name, int flags) {
  struct stat info {};
  if (::fstatat(folder, name, &info, flags) != 0) return std::nullopt;
  return FileStatus{.type = type_of(info.st_mode),
                    .device = info.st_dev,
                    .inode = info.st_ino,
                    .size = static_cast<std::uint64_t>(info.st_size),
                    .modified_ns = info.st_mtim.tv_sec * kSecond + info.st_mtim.tv_nsec,
                    .changed_ns = info.st_ctim.tv_sec * kSecond + info.st_ctim.tv_nsec};
}

}  // namespace

std::string last_system_error() { return std::generic_category().message(errno); }

std::optional<FileStatus> status(const std::string& path) {
  return status_at(AT_FDCWD, path.c_str(), 0);
}

std::optional<FileStatus> link_status(const std::string& path) {
  return status_at(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW);
}

bool is_program(const std::string& path) {
  return is_regular_file(path) && ::access(path.c_str(), X_OK) == 0;
}

bool is_owned_by_user(const std::string& path) {
  struct stat name {};
  struct stat file {};
  return ::lstat(path.c_str(), &name) == 0 && ::stat(path.c_str(), &file) == 0 &&
         name.st_uid == ::geteuid() && file.st_uid == ::geteuid();
}

OpenFolder::OpenFolder(const std::string& path)
    : handle_(::open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)) {}

OpenFolder::~OpenFolder() {
  if (handle_ >= 0) ::close(handle_);
}

std::optional<FileStatus> OpenFolder::status(const char* name) const {
  if (handle_ < 0) return std::nullopt;
  return status_at(handle_, name, 0);
}

std::string OpenFolder::short_path(std::string_view name) const {
  return join_path("/proc/self/fd/" + std::to_string(handle_), name);
}

}  // namespace nvcc_guard::base
