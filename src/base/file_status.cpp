#include "nvcc_guard/base/files.hpp"

namespace nvcc_guard::base {
namespace {

// The finaliser of SplitMix64.
std::uint64_t mix(std::uint64_t value) {
  value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9U;
  value = (value ^ (value >> 27U)) * 0x94d049bb133111ebU;
  return value ^ (value >> 31U);
}

}  // namespace

std::uint64_t FileStatus::stamp() const {
  std::uint64_t value = 0;
  for (const auto part : {device, inode, size, static_cast<std::uint64_t>(modified_ns),
                          static_cast<std::uint64_t>(changed_ns)}) {
    value = mix(value + 1) ^ part;
  }
  return mix(value) | 1U;
}

bool FileStatus::settled_before(std::int64_t time_ns) const {
  // The file clock lags by up to one tick. Some file systems keep whole seconds, and FAT even ones.
  constexpr std::int64_t kTick = kIsWindows ? 17'000'000 : 11'000'000;
  constexpr std::int64_t kWholeSecond = 1'000'000'000;
  const std::int64_t resolution = changed_ns % kWholeSecond == 0 ? 2 * kWholeSecond : kTick;
  return changed_ns + resolution < time_ns;
}

bool is_regular_file(const std::string& path) {
  const auto found = status(path);
  return found && found->type == FileType::Regular;
}

bool is_folder(const std::string& path) {
  const auto found = status(path);
  return found && found->type == FileType::Folder;
}

}  // namespace nvcc_guard::base
