// The file system. A failure is a return value, with its cause in last_system_error().
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "nvcc_guard/base/digest.hpp"
#include "nvcc_guard/base/platform.hpp"
#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::base {

enum class FileType { Regular, Folder, Link, Other };

struct FileStatus {
  FileType type = FileType::Other;
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::uint64_t size = 0;
  std::int64_t modified_ns = 0;
  // Unlike the modification time, no program can set this back.
  std::int64_t changed_ns = 0;

  // Differs after any change to the file. Never 0.
  std::uint64_t stamp() const;
  // Whether the last change lies far enough before `time_ns` that a later one gets another stamp.
  bool settled_before(std::int64_t time_ns) const;
  bool same_file(const FileStatus& other) const {
    return device == other.device && inode == other.inode;
  }
};

std::string last_system_error();

std::optional<FileStatus> status(const std::string& path);
std::optional<FileStatus> link_status(const std::string& path);
bool is_regular_file(const std::string& path);
bool is_folder(const std::string& path);
bool is_program(const std::string& path);
// And so is any link that `path` names.
bool is_owned_by_user(const std::string& path);
std::optional<std::string> real_path(const std::string& path);
// Follows links in the last component only, so that the folders keep the user's spelling.
std::string follow_links(std::string path);
std::string current_folder();
Strings list_folder(const std::string& path);

std::optional<std::string> read_file(const std::string& path, std::size_t limit = SIZE_MAX);
// For a file that the work cannot go on without. Throws Error, which names the cause.
std::string read_required_file(const std::string& path);
std::optional<Digest> digest_file(const std::string& path);
bool write_file(const std::string& path, std::string_view content);
// In one piece, even if other processes append too.
bool append_to_file(const std::string& path, std::string_view content);
// Readers see the old file or the whole new one. Links and devices are written through.
bool replace_file(const std::string& path, std::string_view content);
// As replace_file, but the file keeps its permissions, or with `secret` becomes the user's alone.
bool rewrite_file(const std::string& path, std::string_view content, bool secret);
// Fails if the file is already there.
bool create_new_file(const std::string& path, std::string_view content);
// Leaves folders and devices alone.
void remove_file(const std::string& path);
void remove_tree(const std::string& path);
bool rename_file(const std::string& from, const std::string& to);
// On Windows only to a folder, as a junction, which needs no privilege.
bool make_link(const std::string& target, const std::string& path);
// Makes the folder and its parents, with the usual permissions.
bool make_folders(const std::string& path);
// Makes the folder and its parents. Fails unless the folder ends up the user's alone.
bool make_private_folder(const std::string& path);

// Looks up many names in one folder without walking its path each time.
class OpenFolder {
 public:
  explicit OpenFolder(const std::string& path);
  OpenFolder(const OpenFolder&) = delete;
  OpenFolder& operator=(const OpenFolder&) = delete;
  ~OpenFolder();

  std::optional<FileStatus> status(const char* name) const;
  // A short path to a name in this folder, good in this process while the object lives.
  std::string short_path(std::string_view name) const;

 private:
#ifdef _WIN32
  std::string path_;
#else
  Handle handle_;
#endif
};

// A private folder that is removed, with its contents, by the destructor.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const std::string& parent);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() { remove_tree(path_); }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

// An exclusive lock between processes, which the system frees if its holder dies.
class FileLock {
 public:
  explicit FileLock(const std::string& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  bool usable() const { return handle_ >= 0; }
  bool try_lock() const;

 private:
  Handle handle_;
};

}  // namespace nvcc_guard::base
