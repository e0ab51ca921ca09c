#include "uploader.hpp"

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/cache/record.hpp"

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

// Steps are asked for only after a miss, when a round trip no longer counts.
bool is_worth_listing(const cache::Entry& entry) {
  const auto record = cache::unseal(entry.record, entry.id.key);
  return record && record->whole_command;
}

std::vector<bool> held_by(Store& store, const std::vector<cache::Blob>& blobs,
                          bool check_contents) {
  Strings names;
  for (const auto& blob : blobs) names.push_back(blob_name(blob.digest));
  if (names.empty()) return {};
  if (!check_contents) return store.has(names);
  std::vector<bool> sound;
  for (const auto& bytes : store.get(names))
    sound.push_back(bytes && cache::BlobStore::is_sound(blobs[sound.size()], *bytes));
  return sound;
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
  // A server tells nothing while it stores what it was sent.
  std::uint64_t bytes = 0;
  for (const auto& entry : next_batch()) bytes += bytes_of(entry);
  const auto limit =
      health_->down ? kLastChanceMs : kBudgetMs + static_cast<std::int64_t>(bytes / 4000);
  if (flush_fault_.empty() && now - *moved_ms_ > limit)
    flush_fault_ = health_->sentence("takes no uploads", "it does not answer");
  if (queue_.empty()) return {list_is_due() && flush_fault_.empty() ? 1 : 0};
  return {static_cast<std::int64_t>(queue_.size()), flush_fault_};
}

Uploader::Entries Uploader::next_batch() const {
  Entries batch;
  std::uint64_t bytes = 0;
  for (const auto& entry : queue_) {
    if (batch.size() == (failures_ > 0 ? 1 : kMostAtOnce) || bytes > kBatchBytes) break;
    batch.push_back(entry);
    bytes += bytes_of(entry);
  }
  return batch;
}

void Uploader::take_turn(Health::Lock& lock) {
  if (list_is_due()) return send_list(lock);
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
  const bool check_contents = health_->gave_damaged;
  Entries sent;
  const auto failure = health_->use(connection_, lock, [&](Store& store) {
    // The blobs first, so that no reader finds an entry without them.
    sent = send_manifests(send_blobs(batch, check_contents, store), store);
  });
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
  health_->counts["uploads"] += std::ssize(sent);
  health_->counts["not_uploaded"] += std::ssize(batch) - std::ssize(sent);
  for (const auto& entry : sent) {
    if (is_worth_listing(entry)) listed_.push_back({entry.id.key, entry.blobs});
  }
  listed_ms_ = base::monotonic_ms();
  queue_.erase(queue_.begin(), queue_.begin() + static_cast<std::ptrdiff_t>(batch.size()));
}

void Uploader::fail(const std::string& reason) {
  flush_fault_ = health_->upload_fault = health_->sentence("takes no uploads", reason);
  ++health_->counts["faults"];
  failures_ = 0;
  retry_ms_ = base::monotonic_ms() + kPauseMs;
}

Uploader::Entries Uploader::send_blobs(Entries batch, bool check_contents, Store& store) const {
  std::vector<cache::Blob> blobs;
  for (const auto& entry : batch) {
    for (const auto& blob : entry.blobs) {
      if (!base::any_of(blobs, [&](const auto& one) { return one.digest == blob.digest; }))
        blobs.push_back(blob);
    }
  }
  const auto held = held_by(store, blobs, check_contents);
  std::vector<Object> objects;
  std::vector<base::Digest> lost;
  for (std::size_t index = 0; index < blobs.size(); ++index) {
    if (held[index]) continue;
    const auto& digest = blobs[index].digest;
    auto bytes = base::read_file(blobs_.path(digest));
    bytes ? objects.push_back({blob_name(digest), std::move(*bytes)}) : lost.push_back(digest);
  }
  if (!objects.empty()) store.put(objects);
  std::erase_if(batch, [&](const cache::Entry& entry) {
    return base::any_of(entry.blobs,
                        [&](const auto& blob) { return base::has(lost, blob.digest); });
  });
  return batch;
}

Uploader::Entries Uploader::send_manifests(Entries batch, Store& store) const {
  if (batch.empty()) return {};
  Strings names;
  for (const auto& entry : batch) base::add_unique(names, manifest_name(entry.id.key));
  const auto old = store.get(names);
  std::vector<Object> manifests;
  for (std::size_t index = 0; index < names.size(); ++index) {
    auto& [name, bytes] = manifests.emplace_back(Object{names[index], old[index].value_or("")});
    for (const auto& entry : batch) {
      if (manifest_name(entry.id.key) != name) continue;
      if (is_worth_listing(entry)) bytes = manifest_with(bytes, list_pointer(entry.id.key, list_));
      bytes = manifest_with(bytes, entry);
    }
  }
  const auto refused = store.put(manifests);
  std::erase_if(batch,
                [&](const auto& one) { return base::has(refused, manifest_name(one.id.key)); });
  return batch;
}

// A list of one file would tell its reader nothing.
bool Uploader::list_is_due() const {
  const bool ended = moved_ms_ || base::monotonic_ms() - listed_ms_ > kPauseMs;
  return listed_.size() >= kFilesInAList || (listed_.size() > 1 && queue_.empty() && ended);
}

// Readers do without it, so it gets one try.
void Uploader::send_list(Health::Lock& lock) {
  const Object list{list_name(list_), write_list(listed_, list_)};
  if (!health_->down) health_->use(connection_, lock, [&](Store& store) { store.put({list}); });
  listed_.clear();
  list_ = unique_digest();
}

}  // namespace nvcc_guard::remote
