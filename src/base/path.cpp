#include "nvcc_guard/base/path.hpp"

#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::base {
namespace {

bool is_separator(char c) { return c == '/' || (kIsWindows && c == '\\'); }

std::size_t last_separator(std::string_view path) {
  return kIsWindows ? path.find_last_of("/\\") : path.rfind('/');
}

// Of "C:", or of "//server/share".
std::size_t drive_size(std::string_view path) {
  if (!kIsWindows || path.size() < 2) return 0;
  if (path[1] == ':') return 2;
  if (!is_separator(path[0]) || !is_separator(path[1])) return 0;
  const auto share = path.find_first_of("/\\", 2);
  return std::min(share == kNotFound ? share : path.find_first_of("/\\", share + 1), path.size());
}

}  // namespace

bool is_absolute(std::string_view path) {
  return !path.empty() && (is_separator(path.front()) || drive_size(path) > 0);
}

bool has_folder(std::string_view path) { return file_name(path).size() < path.size(); }

std::string_view file_name(std::string_view path) {
  return path.substr(std::max(last_separator(path) + 1, drive_size(path)));
}

std::string_view folder_of(std::string_view path) {
  const auto slash = last_separator(path);
  const auto drive = drive_size(path);
  if (slash == kNotFound || slash < drive) return drive == 0 ? "." : path.substr(0, drive);
  return path.substr(0, slash == drive ? slash + 1 : slash);
}

std::string_view extension(std::string_view path) {
  const auto name = file_name(path);
  const auto dot = name.rfind('.');
  return dot == kNotFound ? std::string_view() : name.substr(dot);
}

std::string_view stem(std::string_view path) {
  const auto name = file_name(path);
  return name.substr(0, name.rfind('.'));
}

std::string join_path(std::string_view folder, std::string_view name) {
  if (folder.empty() || is_absolute(name)) return std::string(name);
  std::string path(folder);
  if (!is_separator(path.back())) path += '/';
  return path.append(name);
}

bool same_path(std::string_view left, std::string_view right) {
  return kIsWindows ? lower(generic_path(left)) == lower(generic_path(right)) : left == right;
}

bool is_inside(std::string_view path, std::string_view folder) {
  if (!folder.empty() && is_separator(folder.back())) folder.remove_suffix(1);
  return path.size() > folder.size() && is_separator(path[folder.size()]) &&
         same_path(path.substr(0, folder.size()), folder);
}

std::string generic_path(std::string_view path) {
  return kIsWindows ? replace_all(path, "\\", "/") : std::string(path);
}

std::string native_path(std::string_view path) {
  return kIsWindows ? replace_all(path, "/", "\\") : std::string(path);
}

std::string program_name(std::string_view name) {
  return std::string(name).append(kIsWindows ? ".exe" : "");
}

bool is_program_named(std::string_view path, std::string_view name) {
  return same_path(file_name(path), name) || same_path(file_name(path), program_name(name));
}

}  // namespace nvcc_guard::base
