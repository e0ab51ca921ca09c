#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <utility>

#include "nvcc_guard/base/file_streams.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"

namespace nvcc_guard::base {
namespace {

int open_for_writing(const std::string& path, int flags) {
  return ::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
}

bool write_all(int handle, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto count = ::write(handle, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

// Closing is part of writing: NFS reports a full disk only then.
bool write_and_close(int handle, std::string_view bytes) {
  if (handle < 0) return false;
  const bool written = write_all(handle, bytes);
  return ::close(handle) == 0 && written;
}

}  // namespace

InputFile::InputFile(const std::string& path)
    : handle_(::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {}

InputFile::~InputFile() {
  if (handle_ >= 0) ::close(handle_);
}

std::size_t InputFile::size() const {
  struct stat info {};
  return ::fstat(handle_, &info) == 0 ? static_cast<std::size_t>(info.st_size) : 0;
}

std::optional<std::string_view> InputFile::read(std::string& buffer, std::size_t offset) const {
  while (true) {
    const auto count = ::read(handle_, buffer.data() + offset, buffer.size() - offset);
    if (count >= 0) return std::string_view(buffer).substr(offset, static_cast<std::size_t>(count));
    if (errno != EINTR) return std::nullopt;
  }
}

ReplacementFile::ReplacementFile(std::string path) : path_(std::move(path)) {
  const auto existing = link_status(path_);
  if (existing && existing->type != FileType::Regular) {
    handle_ = open_for_writing(path_, O_TRUNC);
  } else {
    static std::atomic<unsigned> counter;
    // The time tells apart equal process ids in different containers.
    temporary_ = join_path(folder_of(path_),
                           format(".nvcc-guard-{}-{}-{}.tmp", ::getpid(), now_ns(), counter++));
    handle_ = open_for_writing(temporary_, O_EXCL);
  }
  replaces_ = existing.has_value();
  failed_ = handle_ < 0;
}

ReplacementFile::~ReplacementFile() {
  const int cause = errno;
  if (handle_ >= 0) ::close(handle_);
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
  errno = cause;
}

bool ReplacementFile::write(std::string_view bytes) {
  failed_ = failed_ || !write_all(handle_, bytes);
  return !failed_;
}

bool ReplacementFile::commit() {
  if (failed_ || ::close(std::exchange(handle_, -1)) != 0) return false;
  // Renaming over a file makes ext4 write the new one to disk first, which takes longer than all
  // the rest of a cache hit. After an exchange, the destructor removes the old file.
  if (temporary_.empty() || (replaces_ && ::renameat2(AT_FDCWD, temporary_.c_str(), AT_FDCWD,
                                                      path_.c_str(), RENAME_EXCHANGE) == 0)) {
    return true;
  }
  if (!rename_file(temporary_, path_)) return false;
  temporary_.clear();
  return true;
}

bool write_file(const std::string& path, std::string_view content) {
  return write_and_close(open_for_writing(path, O_TRUNC), content);
}

bool append_to_file(const std::string& path, std::string_view content) {
  return write_and_close(open_for_writing(path, O_APPEND), content);
}

bool create_new_file(const std::string& path, std::string_view content) {
  return write_and_close(open_for_writing(path, O_EXCL), content);
}

}  // namespace nvcc_guard::base
