#include "nvcc_guard/remote/shared_cache.hpp"

#include "fetcher.hpp"
#include "uploader.hpp"

namespace nvcc_guard::remote {

SharedCache::SharedCache(const Config& config, const cache::BlobStore& blobs)
    : health_(std::make_shared<Health>(config)),
      prefetcher_(std::make_shared<Prefetcher>(health_, blobs)),
      fetcher_(std::make_shared<Fetcher>(health_, prefetcher_, blobs)),
      uploader_(std::make_shared<Uploader>(health_, blobs)) {
  Health::start_thread(health_, [own = prefetcher_](Health::Lock& lock) { own->take_turn(lock); });
  Health::start_thread(health_, [own = fetcher_](Health::Lock& lock) { own->take_turn(lock); });
  Health::start_thread(health_, [own = uploader_](Health::Lock& lock) { own->take_turn(lock); });
}

SharedCache::~SharedCache() { health_->stop_threads(); }

Answer SharedCache::fetch(const Want& want, std::uint64_t ticket) {
  const Health::Lock lock(health_->mutex);
  auto answer = ticket == 0 ? fetcher_->ask(want) : fetcher_->collect(ticket);
  answer.fault = health_->breaker.paused() ? health_->lookup_fault : health_->upload_fault;
  // It is why the uploads fail too.
  if (!health_->breaker.paused() && !health_->doubt.empty()) answer.fault = health_->doubt;
  return answer;
}

void SharedCache::upload(const cache::Entry& entry) {
  const Health::Lock lock(health_->mutex);
  uploader_->add(entry);
}

Backlog SharedCache::flush() {
  const Health::Lock lock(health_->mutex);
  return uploader_->flush();
}

bool SharedCache::has_uploads() const {
  const Health::Lock lock(health_->mutex);
  return uploader_->has_work();
}

std::vector<cache::Counter> SharedCache::take_counts() {
  const Health::Lock lock(health_->mutex);
  std::vector<cache::Counter> counts;
  for (const auto& [event, count] : std::exchange(health_->counts, {})) {
    if (count > 0) counts.push_back({"remote", event, "", count});
  }
  return counts;
}

}  // namespace nvcc_guard::remote
