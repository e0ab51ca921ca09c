#include "housekeeping.hpp"

#include <charconv>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/cache/ownership.hpp"
#include "nvcc_guard/daemon/protocol.hpp"

namespace nvcc_guard::daemon {
namespace {

constexpr std::int64_t kMinuteNs = 60'000'000'000;
constexpr std::int64_t kDayNs = kMinuteNs * 60 * 24;
constexpr unsigned kBlobFolders = 256;

bool older_than(const std::string& path, std::int64_t age_ns) {
  const auto status = base::link_status(path);
  return status && status->modified_ns < base::now_ns() - age_ns;
}

base::Digest from_hex(std::string_view name) {
  std::string bytes;
  for (; name.size() >= 2; name.remove_prefix(2)) {
    unsigned char byte = 0;
    std::from_chars(name.data(), name.data() + 2, byte, 16);
    bytes += static_cast<char>(byte);
  }
  return base::Digest::from_bytes(bytes);
}

// A wrapper that was killed, or an index that was lost, leaves blobs that nothing names.
void sweep_blobs(const std::string& folder, cache::Index& index) {
  for (const auto& name : base::list_folder(folder)) {
    const auto path = base::join_path(folder, name);
    if (cache::is_generated_name(name) && !index.knows_blob(from_hex(name)) &&
        older_than(path, 10 * kMinuteNs))
      base::remove_file(path);
  }
}

void sweep_old_files(const std::string& folder, std::int64_t age_ns) {
  for (const auto& name : base::list_folder(folder)) {
    const auto path = base::join_path(folder, name);
    if (cache::is_generated_name(name) && older_than(path, age_ns)) base::remove_file(path);
  }
}

}  // namespace

void read_spool(const cache::Layout& layout, cache::Index& index) {
  for (const auto& name : base::list_folder(layout.spool())) {
    if (!name.ends_with(kSpoolEnding)) continue;
    const auto path = base::join_path(layout.spool(), name);
    const auto bytes = base::read_file(path, kMostBodyBytes).value_or("");
    if (const auto report = base::decode<cache::Report>(bytes)) index.record(*report);
    base::remove_file(path);
  }
}

void sweep(const cache::Layout& layout, cache::Index& index, unsigned turn) {
  turn %= kBlobFolders;
  sweep_blobs(base::join_path(layout.blobs(), base::format("{:02x}", turn)), index);
  if (turn != 0) return;
  sweep_old_files(layout.announced(), kDayNs);
  sweep_old_files(layout.probes(), 30 * kDayNs);
  index.forget_history_before(base::now_ns() - 90 * kDayNs);
}

}  // namespace nvcc_guard::daemon
