#include "child_program.hpp"

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "nvcc_guard/base/compiler_names.hpp"
#include "nvcc_guard/intercept/programs.hpp"

// The linker defines it.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming,cert-dcl37-c,cert-dcl51-cpp)
extern "C" __attribute__((visibility("hidden"))) const ElfW(Ehdr) __ehdr_start;

namespace nvcc_guard::preload {
namespace {

using Head = std::array<char, intercept::kHeadBytes + 1>;

std::string_view read_head(const char* path, Head& head) {
  const int file = ::open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (file < 0) return {};
  const auto size = ::pread(file, head.data(), head.size() - 1, 0);
  ::close(file);
  const std::string_view text(head.data(), size < 0 ? 0 : static_cast<std::size_t>(size));
  head[text.size()] = '\0';
  return text;
}

bool is_named_clang(int file) {
  std::array<char, 32> link{};
  static_cast<void>(std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", file));
  Path real{};
  return ::readlink(link.data(), real.data(), real.size() - 1) > 0 &&
         base::without_version(file_name(real.data())).starts_with("clang");
}

// One that is larger has its libraries linked in, and starts quickly.
bool is_small_driver(int file) {
  constexpr off_t kLargest = off_t{4} << 20U;
  const auto end = ::lseek(file, 0, SEEK_END);
  if (end <= 0 || end > kLargest) return false;
  const auto size = static_cast<std::size_t>(end);
  void* bytes = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  if (bytes == MAP_FAILED) return false;
  bool found = false;
  for (const auto mark : intercept::kHostCompilerMarks)
    found = found || ::memmem(bytes, size, mark.data(), mark.size()) != nullptr;
  found = found && *static_cast<const char*>(bytes) == ELFMAG0;
  ::munmap(bytes, size);
  return found;
}

}  // namespace

const char* find_on_path(const char* name, Path& found) {
  if (std::strchr(name, '/') != nullptr) return name;
  const char* folders = std::getenv("PATH");  // NOLINT(concurrency-mt-unsafe): as execvp does.
  const char* result = name;
  for_each_part(folders == nullptr ? "/bin:/usr/bin" : folders, ":", [&](std::string_view folder) {
    if (folder.size() + std::strlen(name) + 3 > found.size()) return true;
    put(put(put(found.data(), folder.empty() ? "." : folder), "/"), name);
    if (::access(found.data(), X_OK) == 0) result = found.data();
    return result == name;
  });
  return result;
}

bool is_foreign(const char* program) {
  Head head;
  auto text = read_head(program, head);
  if (text.starts_with("#!")) {
    char* interpreter = head.data() + 2 + std::strspn(head.data() + 2, " \t");
    interpreter[std::strcspn(interpreter, " \t\n")] = '\0';
    text = read_head(interpreter, head);
  }
  return intercept::is_foreign_program(
      text, {reinterpret_cast<const char*>(&__ehdr_start), sizeof __ehdr_start});
}

bool is_slow_to_start_compiler(const char* program) {
  // posix_spawn may change the folder first.
  if (program[0] != '/' || !base::is_host_compiler(file_name(program)) ||
      ::access(program, X_OK) != 0)
    return false;
  const int file = ::open(program, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (file < 0) return false;
  const bool is_slow = is_named_clang(file) && is_small_driver(file);
  ::close(file);
  return is_slow;
}

}  // namespace nvcc_guard::preload
