// Preloaded by `nvcc-guard run`. A compiler that starts becomes nvcc-guard before its main
// function, with the compiler's path as argv[0]. So it does not matter how the build named it.
//
// This is in every process of the build. It uses no heap and no C++ library, and its hooks may run
// after vfork.
#include <alloca.h>
#include <dlfcn.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstring>

#include "nvcc_guard/base/compiler_names.hpp"
#include "preload.hpp"

const char* nvcc_guard::preload::guard = nullptr;

namespace {

using nvcc_guard::preload::guard;
using Words = char* const*;
using Path = std::array<char, PATH_MAX>;

constexpr std::string_view kPreload = "LD_PRELOAD=";
constexpr std::string_view kProgram = "_NVCC_GUARD_PROGRAM=";

// As they were when this process began.
char* preload = nullptr;
std::array<char*, 48> settings{};
// GNU make looks at a program before it starts it.
bool is_make = false;
const char* vouched_for = nullptr;

template <class Function>
Function* next(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

decltype(::execve)* real_execve = nullptr;
decltype(::execvpe)* real_execvpe = nullptr;

std::string_view file_name(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  return path;
}

char* find_variable(Words environment, std::string_view prefix) {
  for (; environment != nullptr && *environment != nullptr; ++environment) {
    if (std::strncmp(*environment, prefix.data(), prefix.size()) == 0) return *environment;
  }
  return nullptr;
}

std::size_t count(Words words) {
  std::size_t size = 0;
  while (words != nullptr && words[size] != nullptr) ++size;
  return size;
}

// Old builds name the toolkit of their day.
bool is_absent_nvcc(const char* path) {
  return guard != nullptr && std::string_view(path).ends_with("/bin/nvcc") &&
         ::access(path, F_OK) != 0 && errno == ENOENT;
}

// Calls `start` with the program and the variables to use. SCons and the like clear them all.
template <class Start>
int start_guarded(const char* path, Words environment, Start start) {
  if (guard == nullptr) return start(path, environment);
  const auto size = count(environment);
  auto** restored = static_cast<char**>(alloca((size + settings.size() + 2) * sizeof(char*)));
  auto** end = restored;
  for (std::size_t index = 0; index < size; ++index) *end++ = environment[index];
  if (find_variable(environment, kPreload) == nullptr) *end++ = preload;
  const bool was_cleared = find_variable(environment, kProgram) == nullptr;
  for (auto* setting : settings) {
    if (setting == nullptr || !was_cleared) break;
    const std::string_view name(setting, std::strcspn(setting, "=") + 1);
    if (find_variable(environment, name) == nullptr) *end++ = setting;
  }
  *end = nullptr;
  return start(is_absent_nvcc(path) ? guard : path, restored);
}

void remember(Words environment) {
  auto* place = settings.begin();
  for (; *environment != nullptr && place != settings.end(); ++environment) {
    const std::string_view entry = *environment;
    if (entry.starts_with("NVCC_GUARD_") || entry.starts_with("_NVCC_GUARD_"))
      *place++ = *environment;
  }
}

__attribute__((constructor)) void begin(int /*count*/, char** arguments, char** environment) {
  real_execve = next<decltype(::execve)>("execve");
  real_execvpe = next<decltype(::execvpe)>("execvpe");
  const char* program = find_variable(environment, kProgram);
  preload = find_variable(environment, kPreload);
  Path own{};
  if (program == nullptr || preload == nullptr || arguments[0] == nullptr ||
      ::readlink("/proc/self/exe", own.data(), own.size() - 1) < 0)
    return;
  const auto name = file_name(own.data());
  if (name.starts_with("nvcc-guard")) return;
  guard = program + kProgram.size();
  is_make = name == "make" || name == "gmake";
  remember(environment);
  if (name != "nvcc" && !nvcc_guard::base::is_host_compiler(name)) return;

  // The name that it was started by says whether it compiles C or C++.
  auto* started_as =
      reinterpret_cast<char*>(::getauxval(AT_EXECFN));  // NOLINT(performance-no-int-to-ptr)
  const bool tells = name != "nvcc" && nvcc_guard::base::is_host_compiler(file_name(started_as));
  auto* const given = arguments[0];
  arguments[0] = tells ? started_as : own.data();
  real_execve(guard, arguments, environment);
  arguments[0] = given;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

int execve(const char* path, Words arguments, Words environment) noexcept {
  // Another library's constructor may come before ours.
  auto* real = real_execve != nullptr ? real_execve : next<decltype(::execve)>("execve");
  return start_guarded(path, environment, [&](const char* program, Words variables) {
    return real(program, arguments, variables);
  });
}

int execvpe(const char* name, Words arguments, Words environment) noexcept {
  auto* real = real_execvpe != nullptr ? real_execvpe : next<decltype(::execvpe)>("execvpe");
  return start_guarded(name, environment, [&](const char* program, Words variables) {
    return real(program, arguments, variables);
  });
}

int execv(const char* path, Words arguments) noexcept { return execve(path, arguments, environ); }

int execvp(const char* name, Words arguments) noexcept { return execvpe(name, arguments, environ); }

int posix_spawn(pid_t* id, const char* path, const posix_spawn_file_actions_t* actions,
                const posix_spawnattr_t* attributes, Words arguments, Words environment) {
  return start_guarded(path, environment, [&](const char* program, Words variables) {
    return next<decltype(::posix_spawn)>("posix_spawn")(id, program, actions, attributes, arguments,
                                                        variables);
  });
}

int posix_spawnp(pid_t* id, const char* name, const posix_spawn_file_actions_t* actions,
                 const posix_spawnattr_t* attributes, Words arguments, Words environment) {
  return start_guarded(name, environment, [&](const char* program, Words variables) {
    return next<decltype(::posix_spawnp)>("posix_spawnp")(id, program, actions, attributes,
                                                          arguments, variables);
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
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
