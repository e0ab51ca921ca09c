// Stands between a program and NVRTC, and loads the library that does the work at the first call.
//
// A linked program reaches us by symbol version, which also says which NVRTC it means. Those
// symbols are not the default version, so a process that only looks for NVRTC finds none here.
// A program that loads NVRTC itself gets our functions from dlsym.
#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <climits>
#include <cstdio>
#include <cstring>
#include <utility>

#include "nvcc_guard/frontend/nvrtc/hook.hpp"
#include "nvrtc_versions.hpp"
#include "preload.hpp"

namespace nvcc_guard::preload {
namespace {

using nvrtc::Function;
using Lookup = void*(void*, const char*);
using FileName = std::array<char, PATH_MAX>;

#define NVCC_GUARD_NAME(name, unused) #name,
#define NVCC_GUARD_INDEX(name, unused) name,
#define NVCC_GUARD_VERSION_NAME(index, version) version,
constexpr std::array kNames{NVCC_GUARD_NVRTC_CALLS(NVCC_GUARD_NAME, )};
constexpr std::array kVersions{NVCC_GUARD_NVRTC_VERSIONS(NVCC_GUARD_VERSION_NAME)};
enum Index : std::size_t { NVCC_GUARD_NVRTC_CALLS(NVCC_GUARD_INDEX, ) };

constexpr int kInternalError = 11;
constexpr std::size_t kLoadedSlots = 16;

// One for each version, and then for each NVRTC that dlsym was asked about. None is ever closed.
std::array<std::atomic<void*>, kVersions.size() + kLoadedSlots> libraries;
std::atomic<Lookup*> known_dlsym;
std::atomic<nvrtc::Entry*> known_entry;
std::atomic<bool> entry_is_missing;

Lookup* real_dlsym() {
  for (const char* version : {"GLIBC_2.34", "GLIBC_2.17", "GLIBC_2.2.5"}) {
    if (known_dlsym != nullptr) break;
    known_dlsym = reinterpret_cast<Lookup*>(::dlvsym(RTLD_NEXT, "dlsym", version));
  }
  return known_dlsym;
}

void* library_with(const void* address) {
  Dl_info info{};
  if (address == nullptr || ::dladdr(address, &info) == 0) return nullptr;
  return ::dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

// A copy, since dlopen must not be called while the list is being walked.
bool name_of_object(int position, FileName& name) {
  auto search = std::pair(position, &name);
  const auto visit = [](dl_phdr_info* object, std::size_t /*size*/, void* data) {
    auto& [left, found] = *static_cast<decltype(search)*>(data);
    if (left-- > 0) return 0;
    static_cast<void>(std::snprintf(found->data(), found->size(), "%s", object->dlpi_name));
    return 1;
  };
  return ::dl_iterate_phdr(visit, &search) != 0;
}

// RTLD_NEXT would miss one that a plugin brought in with RTLD_LOCAL.
void* linked_library(std::size_t version) {
  FileName name{};
  void* address = nullptr;
  for (int position = 0; address == nullptr && name_of_object(position, name); ++position) {
    void* object = ::dlopen(name[0] == '\0' ? nullptr : name.data(), RTLD_LAZY | RTLD_NOLOAD);
    if (object == nullptr) continue;
    address = version == 0 ? real_dlsym()(object, "nvrtcVersion")
                           : ::dlvsym(object, "nvrtcVersion", kVersions[version]);
    ::dlclose(object);
  }
  return library_with(address);
}

nvrtc::Entry* entry() {
  if (guard == nullptr || entry_is_missing || known_entry != nullptr) return known_entry;
  FileName path{};
  const char* slash = std::strrchr(guard, '/');
  static_cast<void>(std::snprintf(path.data(), path.size(), "%.*s%s",
                                  slash == nullptr ? 0 : static_cast<int>(slash - guard), guard,
                                  nvrtc::kEntryLibrary));
  void* library = ::dlopen(path.data(), RTLD_LAZY | RTLD_LOCAL);
  if (library != nullptr)
    known_entry = reinterpret_cast<nvrtc::Entry*>(real_dlsym()(library, nvrtc::kEntryName));
  if (known_entry == nullptr && !entry_is_missing.exchange(true))
    static_cast<void>(
        std::fprintf(stderr, "nvcc-guard: warning: NVRTC is not guarded: %s\n", ::dlerror()));
  return known_entry;
}

__attribute__((noinline)) int dispatch(std::size_t slot, std::size_t index,
                                       std::array<void*, 6> arguments) {
  if (libraries[slot] == nullptr) libraries[slot] = linked_library(slot);
  void* library = libraries[slot];
  auto* real = library == nullptr
                   ? nullptr
                   : reinterpret_cast<Function*>(real_dlsym()(library, kNames[index]));
  if (real == nullptr) return kInternalError;
  link_map* object = nullptr;
  ::dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&object));
  const nvrtc::Call call{kNames[index], arguments,      real, library,
                         real_dlsym(),  object->l_name, guard};
  auto* handler = entry();
  return handler != nullptr ? handler(&call) : call.forward();
}

template <std::size_t Number>
int loaded_function(void* a, void* b, void* c, void* d, void* e, void* f) {
  return dispatch(kVersions.size() + Number / kNames.size(), Number % kNames.size(),
                  {a, b, c, d, e, f});
}

template <std::size_t... Numbers>
Function* loaded_function(std::size_t number, std::index_sequence<Numbers...> /*all*/) {
  static constexpr std::array<Function*, sizeof...(Numbers)> kFunctions{
      loaded_function<Numbers>...};
  return kFunctions[number];
}

__attribute__((noinline)) void* stand_in(void* handle, std::size_t index, const void* caller) {
  void* real = real_dlsym()(handle, kNames[index]);
  // The default scope is the caller's, which also has what the caller was linked with.
  void* own = real == nullptr && handle == RTLD_DEFAULT ? library_with(caller) : nullptr;
  if (own != nullptr) real = real_dlsym()(own, kNames[index]);
  if (real == nullptr) return real_dlsym()(handle, kNames[index]);
  void* library = library_with(real);
  for (std::size_t slot = 0; slot < kLoadedSlots && library != nullptr; ++slot) {
    void* held = nullptr;
    if (!libraries[kVersions.size() + slot].compare_exchange_strong(held, library) &&
        held != library)
      continue;
    return reinterpret_cast<void*>(loaded_function(
        slot * kNames.size() + index, std::make_index_sequence<kLoadedSlots * kNames.size()>()));
  }
  return real;
}

std::size_t index_of(const char* name) {
  if (name[0] != 'n' || name[1] != 'v') return kNames.size();
  std::size_t index = 0;
  while (index < kNames.size() && std::strcmp(name, kNames[index]) != 0) ++index;
  return index;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
void* dlsym(void* handle, const char* name) noexcept {
  const auto index = index_of(name);
  if (index < kNames.size() && handle != RTLD_NEXT && guard != nullptr)
    return stand_in(handle, index, __builtin_return_address(0));
  // This must stay a tail call: the real one tells the scope from its return address.
  return real_dlsym()(handle, name);
}

#define NVCC_GUARD_SLOT(slot, version) slot
#define NVCC_GUARD_LABEL(slot, version) version
#define NVCC_GUARD_DEFINE_AS(name, slot, version)                                        \
  int nvcc_guard_##name##_##slot(void* a, void* b, void* c, void* d, void* e, void* f) { \
    return dispatch(slot, name, {a, b, c, d, e, f});                                     \
  }                                                                                      \
  __asm__(".symver nvcc_guard_" #name "_" #slot ", " #name "@" version);
#define NVCC_GUARD_EXPAND(name, slot, version) NVCC_GUARD_DEFINE_AS(name, slot, version)
#define NVCC_GUARD_DEFINE(name, pair) \
  NVCC_GUARD_EXPAND(name, NVCC_GUARD_SLOT pair, NVCC_GUARD_LABEL pair)
#define NVCC_GUARD_DEFINE_ALL(slot, version) \
  NVCC_GUARD_NVRTC_CALLS(NVCC_GUARD_DEFINE, (slot, version))
NVCC_GUARD_NVRTC_VERSIONS(NVCC_GUARD_DEFINE_ALL)
}
#pragma GCC visibility pop

}  // namespace nvcc_guard::preload
