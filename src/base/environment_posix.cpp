#include <unistd.h>

#include "nvcc_guard/base/environment.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"

namespace nvcc_guard::base {
namespace {

bool defines(std::string_view entry, std::string_view name) {
  return entry.size() > name.size() && entry[name.size()] == '=' && entry.starts_with(name);
}

}  // namespace

Environment Environment::current() {
  Strings entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  return Environment(std::move(entries));
}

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

Strings Environment::search_path() const {
  return split(find("PATH").value_or("/usr/local/bin:/usr/bin:/bin"), kPathListSeparator);
}

std::optional<std::string> Environment::find_program(const std::string& name) const {
  if (has_folder(name)) return is_program(name) ? std::optional(name) : std::nullopt;
  for (const auto& folder : search_path()) {
    if (auto path = join_path(folder, name); is_program(path)) return path;
  }
  return std::nullopt;
}

}  // namespace nvcc_guard::base
