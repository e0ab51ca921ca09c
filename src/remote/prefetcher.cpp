#include "prefetcher.hpp"

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/remote/manifest.hpp"

namespace nvcc_guard::remote {
namespace {

// What a wrong guess may waste, for each list.
constexpr std::uint64_t kMostBytesAhead = std::uint64_t{8} << 20U;
constexpr std::size_t kMostManifestsAhead = 4096;
constexpr std::size_t kMostListsQueued = 4;

}  // namespace

void Prefetcher::follow(const base::Digest& list) {
  if (queue_.size() >= kMostListsQueued || !followed_.insert(list).second) return;
  queue_.push_back(list);
  health_->changed.notify_all();
}

std::optional<std::string> Prefetcher::take_manifest(const base::Digest& key) {
  auto held = manifests_.extract(key);
  return held ? std::optional(std::move(held.mapped())) : std::nullopt;
}

void Prefetcher::take_turn(Health::Lock& lock) {
  if (queue_.empty() || health_->breaker.paused()) {
    if (base::monotonic_ms() - fetched_ms_ > kPauseMs) {
      manifests_.clear();
      followed_.clear();
    }
    queue_.clear();
    health_->changed.wait_for(lock, std::chrono::seconds(1));
    return;
  }
  const auto list = queue_.front();
  queue_.pop_front();
  Manifests fetched;
  // A fault is left for a real lookup to find.
  health_->use(connection_, lock, [&](Store& store) { fetched = fetch(list, store); });
  if (manifests_.size() < kMostManifestsAhead) manifests_.merge(fetched);
  fetched_ms_ = base::monotonic_ms();
}

Prefetcher::Manifests Prefetcher::fetch(const base::Digest& list, Store& store) const {
  const auto files = read_list(store.get({list_name(list)}).front().value_or(""), list);
  if (files.empty()) return {};
  Strings names;
  std::vector<cache::Blob> wanted;
  std::uint64_t room = kMostBytesAhead;
  for (const auto& file : files) {
    for (const auto& blob : file.blobs) {
      if (blob.size_on_disk > room || base::status(blobs_.path(blob.digest))) continue;
      room -= blob.size_on_disk;
      wanted.push_back(blob);
      names.push_back(blob_name(blob.digest));
    }
  }
  for (const auto& file : files) names.push_back(manifest_name(file.key));

  auto values = store.get(names);
  auto value = values.begin();
  for (const auto& blob : wanted) {
    if (const auto& bytes = *value++; bytes && cache::BlobStore::is_sound(blob, *bytes))
      blobs_.put_packed(blob.digest, *bytes);
  }
  Manifests manifests;
  for (const auto& file : files) {
    if (auto& bytes = *value++; bytes && read_manifest(*bytes, file.key))
      manifests[file.key] = std::move(*bytes);
  }
  return manifests;
}

}  // namespace nvcc_guard::remote
