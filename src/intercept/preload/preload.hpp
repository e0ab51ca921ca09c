#pragma once

#include <array>
#include <climits>
#include <cstring>
#include <string_view>

namespace nvcc_guard::preload {

using Words = char* const*;
using Path = std::array<char, PATH_MAX>;

// The path of nvcc-guard, as it was when this process began. Null in nvcc-guard itself, whose
// children are left alone.
extern const char* guard;  // NOLINT(bugprone-dynamic-static-initializers): it starts as null.

// Notes what a child needs if this process clears its variables.
void remember_variables(Words environment);
// Only GNU make's look at a program before it starts it is misled.
void note_that_this_is_make();
// Whether a host compiler that is started from `path` with these words is ours to take over.
bool acts_as_gcc(const char* path, Words arguments);
// Starts a program with exactly these variables.
int plain_execve(const char* path, Words arguments, Words environment);

inline std::string_view file_name(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  return path;
}

inline std::size_t count(Words words) {
  std::size_t size = 0;
  while (words != nullptr && words[size] != nullptr) ++size;
  return size;
}

// The value in a NAME=value entry; null if the entry is of another variable.
inline const char* value_in(const char* entry, std::string_view name) {
  const bool defines =
      std::strncmp(entry, name.data(), name.size()) == 0 && entry[name.size()] == '=';
  return defines ? entry + name.size() + 1 : nullptr;
}

inline const char* value_of(Words environment, std::string_view name) {
  for (; environment != nullptr && *environment != nullptr; ++environment) {
    if (const char* value = value_in(*environment, name)) return value;
  }
  return nullptr;
}

// Until `visit` returns false.
template <class Visit>
void for_each_part(const char* list, const char* separators, Visit visit) {
  for (bool more = true; more;) {
    const auto length = std::strcspn(list, separators);
    more = visit(std::string_view(list, length)) && list[length] != '\0';
    list += length + 1;
  }
}

// Returns the end of the copy, where it puts a NUL.
inline char* put(char* place, std::string_view text) {
  std::memcpy(place, text.data(), text.size());
  place[text.size()] = '\0';
  return place + text.size();
}

}  // namespace nvcc_guard::preload
