#include "nvcc_guard/driver/shared_client.hpp"

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/interrupt.hpp"
#include "nvcc_guard/base/system.hpp"

namespace nvcc_guard::driver {

std::vector<cache::Entry> SharedClient::entries(const base::Digest& key, bool has_company) {
  if (config_.url.empty()) return {};
  {
    const std::lock_guard lock(mutex_);
    if (const auto known = known_.find(key); known != known_.end()) return known->second;
  }
  auto answer = ask({.key = key, .has_company = has_company});
  const std::lock_guard lock(mutex_);
  if (answer.state == remote::Answer::State::Answered) ++lookups_;
  return known_[key] = std::move(answer.entries);
}

void SharedClient::fetch(const std::vector<cache::Blob*>& blobs, std::int64_t worth_ms) {
  remote::Want want{.worth_ms = worth_ms};
  for (const auto* blob : blobs) {
    if (!base::status(blobs_.path(blob->digest))) want.blobs.push_back(*blob);
  }
  if (!want.blobs.empty()) ask(want);
  for (auto* blob : blobs)
    blob->size_on_disk = base::status(blobs_.path(blob->digest)).value_or(base::FileStatus{}).size;
}

remote::Answer SharedClient::ask(const remote::Want& want) {
  constexpr std::int64_t kLongestNapMs = 10;
  daemon::Fetch request{config_, want};
  for (std::int64_t round = 0; !base::interrupted(); ++round) {
    auto answer = daemon_.call(request).value_or(remote::Answer{});
    if (answer.state != remote::Answer::State::Pending) {
      const std::lock_guard lock(mutex_);
      if (!answer.fault.empty()) fault_ = answer.fault;
      return answer;
    }
    request.ticket = answer.ticket;
    base::sleep_ms(std::min(1 + round / 8, kLongestNapMs));
  }
  return {};
}

std::optional<remote::Config> SharedClient::destination() const {
  return config_.url.empty() || config_.read_only ? std::nullopt : std::optional(config_);
}

std::string SharedClient::fault() const {
  const std::lock_guard lock(mutex_);
  return fault_;
}

std::int64_t SharedClient::take_lookups() {
  const std::lock_guard lock(mutex_);
  return std::exchange(lookups_, 0);
}

}  // namespace nvcc_guard::driver
