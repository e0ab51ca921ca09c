#include <atomic>
#include <utility>

#include "nvcc_guard/base/file_streams.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/base/system_windows.hpp"

namespace nvcc_guard::base {
namespace {

DWORD at_most_a_gigabyte(std::size_t size) {
  return static_cast<DWORD>(std::min<std::size_t>(size, std::size_t{1} << 30U));
}

bool write_all(HANDLE file, std::string_view bytes) {
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    if (::WriteFile(file, bytes.data(), at_most_a_gigabyte(bytes.size()), &count, nullptr) == FALSE)
      return false;
  }
  return true;
}

bool write_whole(const std::string& path, DWORD disposition, std::string_view content) {
  const OwnedHandle file(open_file(path, GENERIC_WRITE, disposition));
  return file && write_all(file.get(), content);
}

}  // namespace

InputFile::InputFile(const std::string& path)
    : handle_(open_file(path, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_SEQUENTIAL_SCAN)) {}

InputFile::~InputFile() { close_handle(handle_); }

std::size_t InputFile::size() const {
  LARGE_INTEGER size{};
  ::GetFileSizeEx(native(handle_), &size);
  return static_cast<std::size_t>(size.QuadPart);
}

std::optional<std::string_view> InputFile::read(std::string& buffer, std::size_t offset) const {
  DWORD count = 0;
  if (::ReadFile(native(handle_), buffer.data() + offset,
                 at_most_a_gigabyte(buffer.size() - offset), &count, nullptr) == FALSE &&
      ::GetLastError() != ERROR_BROKEN_PIPE)
    return std::nullopt;
  return std::string_view(buffer).substr(offset, count);
}

ReplacementFile::ReplacementFile(std::string path) : path_(std::move(path)) {
  const auto existing = link_status(path_);
  replaces_ = existing.has_value();
  if (replaces_ && existing->type != FileType::Regular) {
    handle_ = open_file(path_, GENERIC_WRITE, CREATE_ALWAYS);
  } else {
    static std::atomic<unsigned> counter;
    temporary_ = join_path(folder_of(path_), format(".nvcc-guard-{}-{}-{}.tmp", own_process_id(),
                                                    now_ns(), counter++));
    handle_ = open_file(temporary_, GENERIC_WRITE, CREATE_NEW);
  }
  failed_ = handle_ < 0;
}

ReplacementFile::~ReplacementFile() {
  const auto cause = ::GetLastError();
  close_handle(handle_);
  if (!temporary_.empty()) remove_file(temporary_);
  ::SetLastError(cause);
}

bool ReplacementFile::write(std::string_view bytes) {
  failed_ = failed_ || !write_all(native(handle_), bytes);
  return !failed_;
}

bool ReplacementFile::commit() {
  close_handle(std::exchange(handle_, -1));
  if (failed_ || (!temporary_.empty() && !rename_file(temporary_, path_))) return false;
  temporary_.clear();
  return true;
}

bool write_file(const std::string& path, std::string_view content) {
  return write_whole(path, CREATE_ALWAYS, content);
}

bool append_to_file(const std::string& path, std::string_view content) {
  const OwnedHandle file(open_file(path, FILE_APPEND_DATA, OPEN_ALWAYS));
  return file && write_all(file.get(), content);
}

bool create_new_file(const std::string& path, std::string_view content) {
  return write_whole(path, CREATE_NEW, content);
}

bool rewrite_file(const std::string& path, std::string_view content, bool secret) {
  const auto real = follow_links(path);
  const auto fresh = format("{}.{}", real, own_process_id());
  const auto fill = [&] {
    const OwnedHandle file(::CreateFileW(system_path(fresh).c_str(), GENERIC_WRITE, kShareAll,
                                         secret ? only_for_user() : nullptr, CREATE_NEW, 0,
                                         nullptr));
    return file && write_all(file.get(), content);
  };
  // It keeps the old file's permissions.
  const auto replace = [&] {
    return ::ReplaceFileW(system_path(real).c_str(), system_path(fresh).c_str(), nullptr, 0,
                          nullptr, nullptr) != FALSE;
  };
  const bool written = fill() && (secret || !status(real) ? rename_file(fresh, real) : replace());
  const auto cause = ::GetLastError();
  remove_file(fresh);
  ::SetLastError(cause);
  return written;
}

}  // namespace nvcc_guard::base
