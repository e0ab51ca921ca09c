// All but remember_variables may run after vfork.
#include "child_environment.hpp"

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <cstdlib>

#include "nvcc_guard/intercept/programs.hpp"

// The linker defines it.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming,cert-dcl37-c,cert-dcl51-cpp)
extern "C" __attribute__((visibility("hidden"))) const ElfW(Ehdr) __ehdr_start;

namespace nvcc_guard::preload {
namespace {

using intercept::kSanitizerOption;
using Head = std::array<char, intercept::kHeadBytes + 1>;

constexpr std::string_view kPreload = "LD_PRELOAD";
constexpr std::string_view kSanitizer = "ASAN_OPTIONS";
constexpr std::string_view kRemote = "NVCC_GUARD_REMOTE";

// As they were when this process began.
Path own_path{};
std::array<const char*, 64> settings{};

// A new setting of the shared cache counts as a secret until it is listed here.
bool is_secret(const char* entry) {
  if (const char* address = value_in(entry, kRemote)) return std::strpbrk(address, "@?") != nullptr;
  for (const auto* name :
       {"NVCC_GUARD_REMOTE_READ_ONLY", "NVCC_GUARD_REMOTE_CA", "NVCC_GUARD_REMOTE_S3_REGION"}) {
    if (value_in(entry, name) != nullptr) return false;
  }
  return std::string_view(entry).starts_with(kRemote);
}

template <class Visit>
void for_each_part(const char* list, const char* separators, Visit visit) {
  for (bool more = true; more;) {
    const auto length = std::strcspn(list, separators);
    more = visit(std::string_view(list, length)) && list[length] != '\0';
    list += length + 1;
  }
}

std::string_view read_head(const char* path, Head& head) {
  const int file = ::open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (file < 0) return {};
  const auto size = ::pread(file, head.data(), head.size() - 1, 0);
  ::close(file);
  const std::string_view text(head.data(), size < 0 ? 0 : static_cast<std::size_t>(size));
  head[text.size()] = '\0';
  return text;
}

std::string_view read_head_on_path(std::string_view name, Head& head) {
  const char* folders = std::getenv("PATH");  // NOLINT(concurrency-mt-unsafe): as execvp does.
  std::string_view text;
  for_each_part(folders == nullptr ? "/bin:/usr/bin" : folders, ":", [&](std::string_view folder) {
    Path path;
    if (folder.size() + name.size() + 3 > path.size()) return true;
    put(put(put(path.data(), folder.empty() ? "." : folder), "/"), name);
    if (::access(path.data(), X_OK) == 0) text = read_head(path.data(), head);
    return text.empty();
  });
  return text;
}

class ListWriter {
 public:
  ListWriter(void* space, std::size_t most_entries)
      : list_(static_cast<char**>(space)), text_(reinterpret_cast<char*>(list_ + most_entries)) {
    list_[0] = nullptr;
  }

  Words list() const { return list_; }

  void add(const char* entry) {
    list_[size_++] = const_cast<char*>(entry);
    list_[size_] = nullptr;
  }

  void begin_variable(std::string_view name) {
    add(++text_);
    append(name);
    append("=");
  }

  void append(std::string_view text) { text_ = put(text_, text); }

 private:
  char** list_;
  std::size_t size_ = 0;
  char* text_;
};

std::size_t most_entries(Words given) { return count(given) + settings.size() + 3; }

void add_other_libraries(ListWriter& writer, const char* libraries) {
  bool begun = false;
  for_each_part(libraries, ": ", [&](std::string_view one) {
    if (one.empty() || one.ends_with(intercept::kRunLibrary)) return true;
    begun ? writer.append(":") : writer.begin_variable(kPreload);
    writer.append(one);
    return begun = true;
  });
}

// SCons and the like clear all variables.
void restore_settings(ListWriter& writer, Words given) {
  for (const char* setting : settings) {
    if (setting == nullptr) break;
    if (value_of(given, {setting, std::strcspn(setting, "=")}) == nullptr) writer.add(setting);
  }
}

}  // namespace

void remember_variables(Words environment) {
  const char* libraries = value_of(environment, kPreload);
  for_each_part(libraries == nullptr ? "" : libraries, ": ", [](std::string_view one) {
    if (one.ends_with(intercept::kRunLibrary) && one.size() < own_path.size())
      put(own_path.data(), one);
    return true;
  });
  bool has_secret = false;
  for (auto entry = environment; *entry != nullptr; ++entry)
    has_secret = has_secret || is_secret(*entry);
  auto* place = settings.begin();
  // Without its credentials, the server would only refuse.
  if (has_secret) *place++ = "NVCC_GUARD_REMOTE=none";
  for (; *environment != nullptr && place != settings.end(); ++environment) {
    const std::string_view entry = *environment;
    if ((entry.starts_with("NVCC_GUARD_") || entry.starts_with("_NVCC_GUARD_")) &&
        !(has_secret && entry.starts_with(kRemote)))
      *place++ = *environment;
  }
}

bool takes_library(const char* program, bool search) {
  // After a chroot or a change of user, the loader would complain in every process.
  if (::access(own_path.data(), R_OK) != 0) return false;
  Head head;
  auto text = search && std::strchr(program, '/') == nullptr ? read_head_on_path(program, head)
                                                             : read_head(program, head);
  if (text.starts_with("#!")) {
    char* interpreter = head.data() + 2 + std::strspn(head.data() + 2, " \t");
    interpreter[std::strcspn(interpreter, " \t\n")] = '\0';
    text = read_head(interpreter, head);
  }
  return !intercept::is_foreign_program(
      text, {reinterpret_cast<const char*>(&__ehdr_start), sizeof __ehdr_start});
}

std::size_t child_environment_size(Words given) {
  constexpr std::size_t kForNames = 128;
  auto size = most_entries(given) * sizeof(char*) + std::strlen(own_path.data()) + kForNames;
  for (const auto name : {kPreload, kSanitizer}) {
    if (const char* value = value_of(given, name)) size += std::strlen(value);
  }
  return size;
}

Words write_child_environment(Words given, bool guarded, void* space) {
  const char* libraries = value_of(given, kPreload);
  const char* options = value_of(given, kSanitizer);
  const bool lacks_option =
      guarded && (options == nullptr || std::strstr(options, kSanitizerOption.data()) == nullptr);
  ListWriter writer(space, most_entries(given));
  for (auto entry = given; entry != nullptr && *entry != nullptr; ++entry) {
    const bool is_replaced = (lacks_option && value_in(*entry, kSanitizer) != nullptr) ||
                             (!guarded && value_in(*entry, kPreload) != nullptr);
    if (!is_replaced) writer.add(*entry);
  }
  if (!guarded) {
    if (libraries != nullptr) add_other_libraries(writer, libraries);
    return writer.list();
  }
  if (libraries == nullptr) {
    writer.begin_variable(kPreload);
    writer.append(own_path.data());
  }
  if (lacks_option) {
    writer.begin_variable(kSanitizer);
    writer.append(kSanitizerOption);
    writer.append(options == nullptr ? "" : ":");
    writer.append(options == nullptr ? "" : options);
  }
  if (value_of(given, intercept::kProgramVariable) == nullptr) restore_settings(writer, given);
  return writer.list();
}

}  // namespace nvcc_guard::preload
