#include <array>

#include "nvcc_guard/base/disks.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/base/system_windows.hpp"

namespace nvcc_guard::base {

bool is_on_network_disk(const std::string& path) {
  std::array<wchar_t, 4096> volume{};
  return ::GetVolumePathNameW(widen(path).c_str(), volume.data(), volume.size()) != FALSE &&
         ::GetDriveTypeW(volume.data()) == DRIVE_REMOTE;
}

std::int64_t disk_size(const std::string& folder) {
  ULARGE_INTEGER size{};
  return ::GetDiskFreeSpaceExW(widen(folder).c_str(), nullptr, &size, nullptr) == FALSE
             ? INT64_MAX
             : static_cast<std::int64_t>(size.QuadPart);
}

Strings machine_folder_stems() {
  const auto folder = user_cache_folder(Environment::current());
  return is_on_network_disk(folder) ? Strings{} : Strings{folder + '-'};
}

std::string host_name() {
  std::array<wchar_t, 256> name{};
  auto size = static_cast<DWORD>(name.size());
  ::GetComputerNameW(name.data(), &size);
  return narrow(name.data());
}

}  // namespace nvcc_guard::base
