// All but remember_variables may run after vfork.
#include "child_environment.hpp"

#include <unistd.h>

#include "nvcc_guard/intercept/programs.hpp"

namespace nvcc_guard::preload {
namespace {

using intercept::kSanitizerOption;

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

std::size_t most_entries(Words given) { return count(given) + settings.size() + 4; }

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
  for (const auto* entry = environment; *entry != nullptr; ++entry)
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

bool is_library_in_reach() { return ::access(own_path.data(), R_OK) == 0; }

std::size_t child_environment_size(Words given) {
  constexpr std::size_t kForNames = 128;
  auto size =
      most_entries(given) * sizeof(char*) + std::strlen(own_path.data()) + kForNames + PATH_MAX;
  for (const auto name : {kPreload, kSanitizer}) {
    if (const char* value = value_of(given, name)) size += std::strlen(value);
  }
  return size;
}

Words write_child_environment(Words given, bool guarded, const char* compiler, void* space) {
  const char* libraries = value_of(given, kPreload);
  const char* options = value_of(given, kSanitizer);
  const bool lacks_option =
      guarded && (options == nullptr || std::strstr(options, kSanitizerOption.data()) == nullptr);
  ListWriter writer(space, most_entries(given));
  for (const auto* entry = given; entry != nullptr && *entry != nullptr; ++entry) {
    const bool is_replaced = (lacks_option && value_in(*entry, kSanitizer) != nullptr) ||
                             (!guarded && value_in(*entry, kPreload) != nullptr);
    if (!is_replaced) writer.add(*entry);
  }
  if (!guarded) {
    if (libraries != nullptr) add_other_libraries(writer, libraries);
    return writer.list();
  }
  if (compiler != nullptr) {
    writer.begin_variable(intercept::kCompilerVariable);
    writer.append(compiler);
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
