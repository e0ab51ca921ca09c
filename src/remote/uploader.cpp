#include "uploader.hpp"

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/remote/manifest.hpp"

namespace nvcc_guard::remote {
namespace {

constexpr std::size_t kMostQueued = 50'000;
constexpr std::size_t kMostAtOnce = 32;
constexpr std::uint64_t kBatchBytes = std::uint64_t{16} << 20U;
// With the longest wait of a lookup, it stays below two seconds.
constexpr std::int64_t kLastChanceMs = 600;

std::uint64_t bytes_of(const cache::Entry& entry) {
  std::uint64_t bytes = 0;
  for (const auto& blob : entry.blobs) bytes += blob.size_on_disk;
  return bytes;
}

}  // namespace

void Uploader::add(const cache::Entry& entry) {
  const auto is_huge = [](const cache::Blob& blob) { return blob.size_on_disk > kMostObjectBytes; };
  if (queue_.size() >= kMostQueued || base::any_of(entry.blobs, is_huge)) {
    ++health_->counts["not_uploaded"];
    return;
  }
  queue_.push_back(entry);
  health_->changed.notify_all();
}

Backlog Uploader::flush() {
  const auto now = base::monotonic_ms();
  if (!moved_ms_) {
    flush_fault_.clear();
    retry_ms_ = 0;
    health_->changed.notify_all();
  }
  const std::uint64_t traffic = connection_.traffic;
  if (std::exchange(traffic_seen_, traffic) != traffic || !moved_ms_) moved_ms_ = now;
  // hiredis tells nothing while it writes.
  std::uint64_t bytes = 0;
  for (const auto& entry : next_batch()) bytes += bytes_of(entry);
  const auto limit =
      health_->down ? kLastChanceMs : kBudgetMs + static_cast<std::int64_t>(bytes / 4000);
  if (flush_fault_.empty() && now - *moved_ms_ > limit)
    flush_fault_ = health_->sentence("takes no uploads", "it does not answer");
  if (queue_.empty()) return {};
  return {static_cast<std::int64_t>(queue_.size()), flush_fault_};
}

std::vector<cache::Entry> Uploader::next_batch() const {
  std::vector<cache::Entry> batch;
  std::uint64_t bytes = 0;
  for (const auto& entry : queue_) {
    if (batch.size() == (failures_ > 0 ? 1 : kMostAtOnce) || bytes > kBatchBytes) break;
    batch.push_back(entry);
    bytes += bytes_of(entry);
  }
  return batch;
}

void Uploader::take_turn(Health::Lock& lock) {
  if (queue_.empty() || base::monotonic_ms() < retry_ms_ || (health_->down && !moved_ms_)) {
    health_->changed.wait_for(lock, std::chrono::seconds(1));
    return;
  }
  const auto ask_anything = [](Store& store) { store.get({manifest_name({})}); };
  if (health_->down) {
    if (const auto failure = health_->use(connection_, lock, ask_anything)) return fail(*failure);
    health_->down = false;
  }

  const auto batch = next_batch();
  const auto begun = base::monotonic_ms();
  std::int64_t sent = 0;
  const auto failure =
      health_->use(connection_, lock, [&](Store& store) { sent = send(batch, store); });
  if (failure) {
    // A server that limits an object's size refuses only some, so each gets its try.
    if (failures_++ == 0) failing_since_ms_ = begun;
    if (failures_ > queue_.size() + 2 || base::monotonic_ms() - failing_since_ms_ > kLongestWaitMs)
      fail(*failure);
    // To the back, so that it holds up no other.
    std::rotate(queue_.begin(), queue_.begin() + 1, queue_.end());
    health_->changed.wait_for(lock, std::chrono::milliseconds(5));
    return;
  }
  failures_ = 0;
  health_->upload_fault.clear();
  health_->counts["uploads"] += sent;
  health_->counts["not_uploaded"] += static_cast<std::int64_t>(batch.size()) - sent;
  queue_.erase(queue_.begin(), queue_.begin() + static_cast<std::ptrdiff_t>(batch.size()));
}

void Uploader::fail(const std::string& reason) {
  flush_fault_ = health_->upload_fault = health_->sentence("takes no uploads", reason);
  ++health_->counts["faults"];
  failures_ = 0;
  retry_ms_ = base::monotonic_ms() + kPauseMs;
}

std::int64_t Uploader::send(const std::vector<cache::Entry>& batch, Store& store) const {
  std::vector<Object> blobs;
  Strings names;
  std::vector<const cache::Entry*> whole;
  const auto load = [&](const cache::Blob& blob) {
    auto name = blob_name(blob.digest);
    if (base::any_of(blobs, [&](const Object& one) { return one.name == name; })) return true;
    auto bytes = base::read_file(blobs_.path(blob.digest));
    if (bytes) blobs.push_back({std::move(name), std::move(*bytes)});
    return bytes.has_value();
  };
  for (const auto& entry : batch) {
    if (!std::all_of(entry.blobs.begin(), entry.blobs.end(), load)) continue;
    whole.push_back(&entry);
    base::add_unique(names, manifest_name(entry.id.key));
  }
  if (whole.empty()) return 0;

  // The blobs first, so that no reader finds an entry without them.
  store.put(blobs);
  auto old = store.get(names);
  std::vector<Object> manifests;
  for (std::size_t index = 0; index < names.size(); ++index) {
    auto& [name, bytes] = manifests.emplace_back(Object{names[index], old[index].value_or("")});
    for (const auto* entry : whole) {
      if (manifest_name(entry->id.key) == name) bytes = manifest_with(bytes, *entry);
    }
  }
  store.put(manifests);
  return static_cast<std::int64_t>(whole.size());
}

}  // namespace nvcc_guard::remote
