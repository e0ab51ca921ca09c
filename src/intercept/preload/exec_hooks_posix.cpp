// Every way in which a process starts a program. The hooks may run after vfork.
#include <alloca.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>

#include "child_environment.hpp"
#include "child_program.hpp"

namespace nvcc_guard::preload {
namespace {

bool is_make = false;
const char* vouched_for = nullptr;

template <class Function>
Function* next(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

// dlsym takes a lock, which another thread may have held at the fork.
decltype(::execve)* real_execve = nullptr;
decltype(::execvpe)* real_execvpe = nullptr;

__attribute__((constructor(101))) void find_real_functions() {
  real_execve = next<decltype(::execve)>("execve");
  real_execvpe = next<decltype(::execvpe)>("execvpe");
}

// Old builds name the toolkit of their day.
bool is_absent_nvcc(const char* path) {
  return guard != nullptr && std::string_view(path).ends_with("/bin/nvcc") &&
         ::access(path, F_OK) != 0 && errno == ENOENT;
}

enum class Search { AsGiven, OnPath };

// Calls `start` with the program and the variables to use.
template <class Start>
int start_guarded(const char* path, Search search, Words arguments, Words environment,
                  Start start) {
  if (guard == nullptr) return start(path, environment);
  if (is_absent_nvcc(path)) path = guard;
  void* space = alloca(child_environment_size(environment));
  Path found;
  const char* program = search == Search::OnPath ? find_on_path(path, found) : path;
  const bool guarded = is_library_in_reach() && !is_foreign(program);
  if (guarded && is_slow_to_start_compiler(program) && acts_as_gcc(program, arguments))
    return start(guard, write_child_environment(environment, true, program, space));
  return start(path, write_child_environment(environment, guarded, nullptr, space));
}

// For a program that is named by a descriptor, or from one.
template <class Start>
int start_guarded_at(int descriptor, const char* name, Words environment, Start start) {
  Path path{};
  if (name[0] == '/' || descriptor == AT_FDCWD) {
    static_cast<void>(std::snprintf(path.data(), path.size(), "%s", name));
  } else {
    static_cast<void>(std::snprintf(path.data(), path.size(), "/proc/self/fd/%d%s%s", descriptor,
                                    name[0] == '\0' ? "" : "/", name));
  }
  return start_guarded(path.data(), Search::AsGiven, nullptr, environment,
                       [&](const char* /*program*/, Words variables) { return start(variables); });
}

// Calls `start` with the words up to the null, and leaves `rest` after it.
template <class Start>
int with_listed_words(const char* first, std::va_list& rest, Start start) {
  std::va_list ahead;
  va_copy(ahead, rest);
  std::size_t size = 0;
  // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it does not follow the reference.
  for (const char* word = first; word != nullptr; word = va_arg(ahead, char*)) ++size;
  va_end(ahead);
  auto** words = static_cast<char**>(alloca((size + 1) * sizeof(char*)));
  words[0] = const_cast<char*>(first);
  for (std::size_t index = 1; index <= size; ++index) words[index] = va_arg(rest, char*);
  return start(words);
}

}  // namespace

void note_that_this_is_make() { is_make = true; }

int plain_execve(const char* path, Words arguments, Words environment) {
  // Another library's constructor may come before ours.
  if (real_execve == nullptr) find_real_functions();
  return real_execve(path, arguments, environment);
}

// The C library's own execl and execv do not go through execve's symbol, so each needs a hook.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,cert-dcl50-cpp)
#pragma GCC visibility push(default)
extern "C" {

int execve(const char* path, Words arguments, Words environment) noexcept {
  return start_guarded(path, Search::AsGiven, arguments, environment,
                       [&](const char* program, Words variables) {
                         return plain_execve(program, arguments, variables);
                       });
}

int execvpe(const char* name, Words arguments, Words environment) noexcept {
  if (real_execvpe == nullptr) find_real_functions();
  return start_guarded(name, Search::OnPath, arguments, environment,
                       [&](const char* program, Words variables) {
                         return real_execvpe(program, arguments, variables);
                       });
}

int execv(const char* path, Words arguments) noexcept { return execve(path, arguments, environ); }

int execvp(const char* name, Words arguments) noexcept { return execvpe(name, arguments, environ); }

int execl(const char* path, const char* first, ...) noexcept {
  std::va_list rest;
  va_start(rest, first);
  const int result =
      with_listed_words(first, rest, [&](Words words) { return execv(path, words); });
  va_end(rest);
  return result;
}

int execlp(const char* name, const char* first, ...) noexcept {
  std::va_list rest;
  va_start(rest, first);
  const int result =
      with_listed_words(first, rest, [&](Words words) { return execvp(name, words); });
  va_end(rest);
  return result;
}

int execle(const char* path, const char* first, ...) noexcept {
  std::va_list rest;
  va_start(rest, first);
  const int result = with_listed_words(
      first, rest, [&](Words words) { return execve(path, words, va_arg(rest, Words)); });
  va_end(rest);
  return result;
}

int fexecve(int descriptor, Words arguments, Words environment) noexcept {
  return start_guarded_at(descriptor, "", environment, [&](Words variables) {
    return next<decltype(::fexecve)>("fexecve")(descriptor, arguments, variables);
  });
}

int execveat(int folder, const char* name, Words arguments, Words environment, int flags) noexcept {
  return start_guarded_at(folder, name, environment, [&](Words variables) {
    return next<int(int, const char*, Words, Words, int)>("execveat")(folder, name, arguments,
                                                                      variables, flags);
  });
}

int posix_spawn(pid_t* id, const char* path, const posix_spawn_file_actions_t* actions,
                const posix_spawnattr_t* attributes, Words arguments, Words environment) {
  return start_guarded(path, Search::AsGiven, arguments, environment,
                       [&](const char* program, Words variables) {
                         return next<decltype(::posix_spawn)>("posix_spawn")(
                             id, program, actions, attributes, arguments, variables);
                       });
}

int posix_spawnp(pid_t* id, const char* name, const posix_spawn_file_actions_t* actions,
                 const posix_spawnattr_t* attributes, Words arguments, Words environment) {
  return start_guarded(name, Search::OnPath, arguments, environment,
                       [&](const char* program, Words variables) {
                         return next<decltype(::posix_spawnp)>("posix_spawnp")(
                             id, program, actions, attributes, arguments, variables);
                       });
}

// Only make's own check before a launch is misled, and not a makefile's $(wildcard).
int eaccess(const char* path, int mode) noexcept {
  if (!is_make || mode != X_OK || !is_absent_nvcc(path)) return ::euidaccess(path, mode);
  vouched_for = path;
  return 0;
}

int stat(const char* path, struct stat* status) noexcept {
  if (vouched_for != nullptr) {
    if (path == vouched_for && is_absent_nvcc(path)) path = guard;
    vouched_for = nullptr;
  }
  static auto* const real = next<int(const char*, struct stat*)>("stat");
  return real(path, status);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name,cert-dcl50-cpp)

}  // namespace nvcc_guard::preload
