// What std::filesystem does well. MinGW's knows neither junctions nor long paths, so Windows has
// its own.
#include <cerrno>
#include <filesystem>

#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"

namespace nvcc_guard::base {
namespace {

namespace fs = std::filesystem;

// Leaves the cause of a failure for last_system_error().
template <class Call>
bool succeeds(Call call) {
  std::error_code error;
  call(error);
  if (error) errno = error.value();
  return !error;
}

}  // namespace

std::optional<std::string> real_path(const std::string& path) {
  std::string real;
  return succeeds([&](auto& error) { real = fs::canonical(path, error); }) ? std::optional(real)
                                                                           : std::nullopt;
}

std::string follow_links(std::string path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int links = 0; links < kMostLinks && !error; ++links) {
    const auto target = fs::read_symlink(path, error);
    if (!error) path = join_path(folder_of(path), target.native());
  }
  return path;
}

std::string current_folder() {
  std::string folder;
  if (succeeds([&](auto& error) { folder = fs::current_path(error); })) return folder;
  throw Error("cannot find the working folder: " + last_system_error());
}

Strings list_folder(const std::string& path) {
  Strings names;
  std::error_code error;
  for (fs::directory_iterator entry(path, error); entry != fs::directory_iterator();
       entry.increment(error))
    names.push_back(entry->path().filename());
  std::sort(names.begin(), names.end());
  return names;
}

void remove_file(const std::string& path) {
  std::error_code error;
  if (fs::is_regular_file(fs::symlink_status(path, error))) fs::remove(path, error);
}

void remove_tree(const std::string& path) {
  succeeds([&](auto& error) { fs::remove_all(path, error); });
}

bool rename_file(const std::string& from, const std::string& to) {
  return succeeds([&](auto& error) { fs::rename(from, to, error); });
}

bool make_link(const std::string& target, const std::string& path) {
  return succeeds([&](auto& error) { fs::create_symlink(target, path, error); });
}

bool make_folders(const std::string& path) {
  return succeeds([&](auto& error) { fs::create_directories(path, error); });
}

}  // namespace nvcc_guard::base
