#include "nvcc_guard/base/environment.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"

namespace nvcc_guard::base {
namespace {

bool defines(std::string_view entry, std::string_view name) {
  return entry.size() > name.size() && entry[name.size()] == '=' &&
         (kIsWindows ? lower(entry.substr(0, name.size())) == lower(name)
                     : entry.starts_with(name));
}

}  // namespace

std::optional<std::string> Environment::find(std::string_view name) const {
  for (const auto& entry : entries_) {
    if (defines(entry, name)) return entry.substr(name.size() + 1);
  }
  return std::nullopt;
}

void Environment::set(std::string_view name, std::string_view value) {
  unset(name);
  entries_.push_back(std::string(name).append("=").append(value));
}

void Environment::unset(std::string_view name) {
  std::erase_if(entries_, [&](const std::string& entry) { return defines(entry, name); });
}

void Environment::set_temporary_folder(const std::string& folder) {
  for (const auto& name : kIsWindows ? Strings{"TEMP", "TMP"} : Strings{"TMPDIR"})
    set(name, native_path(folder));
}

Strings Environment::search_path() const {
  if (kIsWindows)
    return split(generic_path(replace_all(get("PATH"), "\"", "")), kPathListSeparator);
  return split(find("PATH").value_or("/usr/local/bin:/usr/bin:/bin"), kPathListSeparator);
}

std::optional<std::string> Environment::find_program(const std::string& name) const {
  static const auto kEndings = kIsWindows ? Strings{"", ".exe", ".bat", ".cmd"} : Strings{""};
  for (const auto& folder : has_folder(name) ? Strings{""} : search_path()) {
    for (const auto& ending : kEndings) {
      if (auto path = join_path(folder, name + ending); is_program(path)) return path;
    }
  }
  return std::nullopt;
}

}  // namespace nvcc_guard::base
