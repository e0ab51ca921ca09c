#include "nvcc_guard/daemon/shared_caches.hpp"

#include "nvcc_guard/base/system.hpp"

namespace nvcc_guard::daemon {

remote::SharedCache* SharedCaches::find(const remote::Config& config) {
  constexpr std::size_t kMostServers = 32;
  constexpr std::int64_t kForgottenAfterMs = 600'000;
  const auto now = base::monotonic_ms();
  const auto name = base::encode(config);
  if (!known_.contains(name)) {
    // Short-lived tokens would otherwise pile up.
    std::erase_if(known_, [&](const auto& one) {
      return now - one.second.used_ms > kForgottenAfterMs && !one.second.cache->has_uploads();
    });
    if (known_.size() >= kMostServers || !remote::Address::parse(config.url)) return nullptr;
    known_[name].cache = std::make_unique<remote::SharedCache>(config, blobs_);
  }
  known_[name].used_ms = now;
  return known_[name].cache.get();
}

remote::Backlog SharedCaches::flush() {
  remote::Backlog moving;
  remote::Backlog stuck;
  for (const auto& [name, known] : known_) {
    const auto backlog = known.cache->flush();
    (backlog.fault.empty() ? moving : stuck).waiting += backlog.waiting;
    if (!backlog.fault.empty()) stuck.fault = backlog.fault;
  }
  return moving.waiting > 0 ? moving : stuck;
}

std::vector<cache::Counter> SharedCaches::take_counts() {
  std::vector<cache::Counter> counts;
  for (const auto& [name, known] : known_) base::append(counts, known.cache->take_counts());
  return counts;
}

}  // namespace nvcc_guard::daemon
