#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"

namespace nvcc_guard::base {
namespace {

// std::filesystem would leave each new folder open to others for a moment.
bool make_folders(const std::string& path, mode_t mode) {
  if (::mkdir(path.c_str(), mode) == 0 || errno == EEXIST) return true;
  const std::string parent(folder_of(path));
  if (errno != ENOENT || parent == path || !make_folders(parent, mode)) return false;
  return ::mkdir(path.c_str(), mode) == 0 || errno == EEXIST;
}

}  // namespace

bool rewrite_file(const std::string& path, std::string_view content, bool secret) {
  const auto real = follow_links(path);
  const auto fresh = format("{}.{}", real, ::getpid());
  struct stat old {};
  const bool existed = ::stat(real.c_str(), &old) == 0;
  const bool written =
      create_new_file(fresh, "") &&
      ((!existed && !secret) || ::chmod(fresh.c_str(), secret ? 0600 : old.st_mode & 0777U) == 0) &&
      write_file(fresh, content) && rename_file(fresh, real);
  const int cause = errno;
  remove_file(fresh);
  errno = cause;
  return written;
}

bool make_private_folder(const std::string& path) {
  struct stat info {};
  if (::lstat(path.c_str(), &info) != 0 && !make_folders(path, 0700)) return false;
  // A link that someone else owns could be pointed elsewhere at any time.
  if (::lstat(path.c_str(), &info) != 0) return false;
  const bool trusted_name = info.st_uid == ::geteuid() || info.st_uid == 0;
  if (::stat(path.c_str(), &info) != 0) return false;
  if (!trusted_name || !S_ISDIR(info.st_mode) || info.st_uid != ::geteuid()) {
    errno = S_ISDIR(info.st_mode) ? EPERM : ENOTDIR;
    return false;
  }
  return (info.st_mode & 077U) == 0 || ::chmod(path.c_str(), info.st_mode & 0700U) == 0;
}

TemporaryFolder::TemporaryFolder(const std::string& parent)
    : path_(join_path(parent, "nvcc-guard.XXXXXX")) {
  if (::mkdtemp(path_.data()) == nullptr) {
    throw Error(format("cannot make a temporary folder in {}: {}", parent, last_system_error()));
  }
}

FileLock::FileLock(const std::string& path)
    : handle_(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)) {}

FileLock::~FileLock() {
  if (handle_ >= 0) ::close(handle_);
}

bool FileLock::try_lock() const { return ::flock(handle_, LOCK_EX | LOCK_NB) == 0; }

}  // namespace nvcc_guard::base
