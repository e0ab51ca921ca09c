#include "nvcc_guard/base/path.hpp"

namespace nvcc_guard::base {

const std::string_view kPathListSeparator = ":";
const std::string_view kObjectEnding = ".o";

bool is_absolute(std::string_view path) { return path.starts_with('/'); }

bool has_folder(std::string_view path) { return path.find('/') != std::string_view::npos; }

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view folder_of(std::string_view path) {
  const auto slash = path.rfind('/');
  if (slash == std::string_view::npos) return ".";
  return path.substr(0, slash == 0 ? 1 : slash);
}

std::string_view extension(std::string_view path) {
  const auto name = file_name(path);
  const auto dot = name.rfind('.');
  return dot == std::string_view::npos ? std::string_view() : name.substr(dot);
}

std::string_view stem(std::string_view path) {
  const auto name = file_name(path);
  return name.substr(0, name.rfind('.'));
}

std::string join_path(std::string_view folder, std::string_view name) {
  if (folder.empty() || is_absolute(name)) return std::string(name);
  std::string path(folder);
  if (!path.ends_with('/')) path += '/';
  return path.append(name);
}

bool is_inside(std::string_view path, std::string_view folder) {
  if (folder.ends_with('/')) folder.remove_suffix(1);
  return path.size() > folder.size() && path.starts_with(folder) && path[folder.size()] == '/';
}

std::string program_name(std::string_view name) { return std::string(name); }

}  // namespace nvcc_guard::base
