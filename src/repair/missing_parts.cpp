#include "missing_parts.hpp"

#include <algorithm>

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/table.hpp"
#include "nvcc_guard/repair/projects.hpp"

namespace nvcc_guard::repair {
namespace {

// The path below the folder that Windows and macOS would take for this one. Empty if there is none.
std::string in_any_case(const std::string& folder, const std::string& path) {
  std::string found;
  for (const auto& part : base::split(path, "/\\")) {
    auto names = base::list_folder(base::join_path(folder, found));
    names.emplace_back("..");
    const auto same = std::find_if(names.begin(), names.end(), [&](const std::string& name) {
      return base::lower(name) == base::lower(part);
    });
    if (same == names.end()) return "";
    found += (found.empty() ? "" : "/") + *same;
  }
  return found;
}

std::string package_of(const diag::Diagnostic& missing, bool is_header) {
  for (const auto& row : base::read_table("packages")) {
    if (!is_about(missing, row[is_header ? "headers" : "libraries"])) continue;
    return base::format(
        "{} belongs to {}; install that (on Debian and Ubuntu, {}), or add its folder to {}",
        missing.subject, row["name"], row["debian"], is_header ? "CPATH" : "LIBRARY_PATH");
  }
  return "";
}

std::string place_of_header(const diag::Diagnostic& missing) {
  const auto& name = missing.subject;
  const std::string beside(base::has_folder(missing.file) ? base::folder_of(missing.file) : ".");
  if (const auto path = in_any_case(beside, name); !path.empty() && path != name)
    return base::format(
        "{} is {} on this system, where case and slashes count; correct the #include", name, path);
  const auto folder = is_in_cuda_project(missing.file) ? folder_with_header(name) : "";
  if (folder.empty()) return "";
  return base::format(
      "the project has {} in {}, which this command does not search; add that folder with -I, or "
      "to CPATH",
      name, folder);
}

// As in: libx.so.1, needed by liby.so, not found (try using -rpath or -rpath-link)
std::string library_of_library(const diag::Diagnostics& diagnostics) {
  if (!diag::has_kind(diagnostics, diag::Kind::UndefinedSymbol)) return "";
  for (const auto& one : diagnostics) {
    if (!diag::has_parts(one.message, ", needed by *, not found")) continue;
    return base::format(
        "a library of the link needs {}, which is not found; install that very version, or add its "
        "folder to LD_LIBRARY_PATH",
        one.message.substr(0, one.message.find(',')));
  }
  return "";
}

}  // namespace

std::string missing_part(const diag::Diagnostics& diagnostics) {
  for (const auto& one : diagnostics) {
    const bool is_header = one.kind == diag::Kind::MissingHeader;
    if (!is_header && one.kind != diag::Kind::MissingLibrary) continue;
    if (auto place = is_header ? place_of_header(one) : ""; !place.empty()) return place;
    if (const auto submodule = empty_submodule(); !submodule.empty())
      return base::format(
          "{} may come from a submodule, and {} is empty; run git submodule update --init "
          "--recursive",
          one.subject, submodule);
    if (auto package = package_of(one, is_header); !package.empty()) return package;
  }
  return library_of_library(diagnostics);
}

}  // namespace nvcc_guard::repair
