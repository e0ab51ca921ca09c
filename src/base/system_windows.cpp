#include "nvcc_guard/base/system_windows.hpp"

// These need windows.h before them.
#include <psapi.h>
#include <winternl.h>

#include <array>
#include <thread>

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"

namespace nvcc_guard::base {
namespace {

using LongName = std::array<wchar_t, 4096>;

std::string program_of(HANDLE process) {
  LongName name{};
  auto size = static_cast<DWORD>(name.size());
  if (::QueryFullProcessImageNameW(process, 0, name.data(), &size) == FALSE) return "";
  return generic_path(narrow({name.data(), size}));
}

std::string& program_path() {
  static std::string path = follow_links(program_of(::GetCurrentProcess()));
  return path;
}

HANDLE open_process(int id) {
  return ::OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, static_cast<DWORD>(id));
}

// 0 if it is not known.
std::uint64_t start_of(const OwnedHandle& process) {
  std::array<FILETIME, 4> times{};
  auto& [start, end, kernel, user] = times;
  if (process) ::GetProcessTimes(process.get(), &start, &end, &kernel, &user);
  return std::uint64_t{start.dwHighDateTime} << 32U | start.dwLowDateTime;
}

int parent_of(const OwnedHandle& process) {
  // PROCESS_BASIC_INFORMATION, whose last member has different names in different kits.
  std::array<std::uintptr_t, 6> basics{};
  ::NtQueryInformationProcess(process.get(), ProcessBasicInformation, basics.data(), sizeof basics,
                              nullptr);
  const auto parent = static_cast<int>(basics.back());
  // If it has ended, its id may be a younger process's by now.
  const auto parent_start = start_of(OwnedHandle(open_process(parent)));
  return parent_start != 0 && parent_start < start_of(process) ? parent : 0;
}

std::optional<std::string> folder_under(const Environment& environment, std::string_view variable) {
  const auto root = generic_path(environment.get(variable));
  return is_absolute(root) ? std::optional(join_path(root, "nvcc-guard")) : std::nullopt;
}

}  // namespace

Environment Environment::current() {
  Strings entries;
  wchar_t* block = ::GetEnvironmentStringsW();
  for (std::wstring_view entry = block; !entry.empty(); entry = entry.data() + entry.size() + 1)
    entries.push_back(narrow(entry));
  ::FreeEnvironmentStringsW(block);
  return Environment(std::move(entries));
}

int usable_cores() { return static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U)); }

std::uint64_t available_memory() {
  MEMORYSTATUSEX memory{};
  memory.dwLength = sizeof memory;
  ::GlobalMemoryStatusEx(&memory);
  return std::min(memory.ullAvailPhys, memory.ullAvailPageFile);
}

// This heap has no such setting.
void reuse_large_buffers() {}

int own_process_id() { return static_cast<int>(::GetCurrentProcessId()); }

std::optional<ProcessInfo> process_info(int id) {
  const OwnedHandle process(open_process(id));
  if (!process) return std::nullopt;
  PROCESS_MEMORY_COUNTERS memory{};
  ::GetProcessMemoryInfo(process.get(), &memory, sizeof memory);
  const int parent = parent_of(process);
  // There are no process groups, and the shell that started it is the nearest thing.
  return ProcessInfo{id,
                     parent,
                     parent,
                     lower(stem(program_of(process.get()))),
                     std::to_string(start_of(process)),
                     memory.WorkingSetSize};
}

const std::string& own_program() { return program_path(); }

void set_own_program(std::string path) { program_path() = std::move(path); }

std::string boot_id() {
  // The two clocks drift, so the time of the start is rounded.
  constexpr std::int64_t kGrainMs = 120'000;
  LongName name{};
  auto size = static_cast<DWORD>(name.size());
  ::GetComputerNameW(name.data(), &size);
  const auto up_ms = static_cast<std::int64_t>(::GetTickCount64());
  return format("{} {}", narrow(name.data()), (now_ns() / 1'000'000 - up_ms) / kGrainMs);
}

std::string home_folder(const Environment& environment) {
  return generic_path(environment.get("USERPROFILE"));
}

std::string temporary_folder(const Environment& environment) {
  for (const auto* variable : {"TEMP", "TMP"}) {
    if (const auto folder = environment.get(variable); !folder.empty()) return generic_path(folder);
  }
  LongName name{};
  return generic_path(narrow({name.data(), ::GetTempPathW(name.size(), name.data()) - 1}));
}

std::string user_cache_folder(const Environment& environment) {
  return folder_under(environment, "LOCALAPPDATA")
      .value_or(join_path(temporary_folder({}), "nvcc-guard-" + user_sid()));
}

std::optional<std::string> user_config_folder(const Environment& environment) {
  return folder_under(environment, "APPDATA");
}

// Not ProgramData, where any user may create the folder.
std::optional<std::string> system_config_folder(const Environment& /*environment*/) {
  return join_path(folder_of(folder_of(own_program())), "etc");
}

void* load_function(const std::string& library, const char* name) {
  HMODULE module = ::LoadLibraryExW(widen(library).c_str(), nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
  return module == nullptr ? nullptr : reinterpret_cast<void*>(::GetProcAddress(module, name));
}

}  // namespace nvcc_guard::base
