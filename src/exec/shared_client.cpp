#include "nvcc_guard/exec/shared_client.hpp"

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/interrupt.hpp"
#include "nvcc_guard/base/system.hpp"

namespace nvcc_guard::exec {

std::vector<cache::Entry> SharedClient::entries(const base::Digest& key,
                                                const std::function<void()>& gather) {
  if (config_.url.empty()) return {};
  {
    const std::lock_guard lock(mutex_);
    if (const auto known = known_.find(key); known != known_.end()) return known->second;
    unasked_.insert(key);
  }
  if (gather) gather();
  auto answer = wait_for(ask_with_others(key));
  // A daemon that was started meanwhile may have given the same ticket for another key.
  std::erase_if(answer.entries, [&](const cache::Entry& entry) { return entry.id.key != key; });
  const std::lock_guard lock(mutex_);
  if (answer.state == remote::Answer::State::Answered) ++lookups_;
  return known_[key] = std::move(answer.entries);
}

void SharedClient::fetch(const std::vector<cache::Blob*>& blobs, std::int64_t worth_ms) {
  remote::Want want{.worth_ms = worth_ms};
  for (const auto* blob : blobs) {
    if (!base::status(blobs_.path(blob->digest))) want.blobs.push_back(*blob);
  }
  if (!want.blobs.empty()) wait_for(ask(want));
  for (auto* blob : blobs)
    blob->size_on_disk = base::status(blobs_.path(blob->digest)).value_or(base::FileStatus{}).size;
}

remote::Answer SharedClient::ask(const remote::Want& want, std::uint64_t ticket) {
  return daemon_.call(daemon::Fetch{config_, want, ticket}).value_or(remote::Answer{});
}

remote::Answer SharedClient::ask_with_others(const base::Digest& key) {
  const std::lock_guard lock(mutex_);
  unasked_.erase(key);
  if (auto asked = asked_.extract(key)) return std::move(asked.mapped());
  const auto others = std::exchange(unasked_, {});
  auto answer = ask({.key = key, .more_keys = {others.begin(), others.end()}});
  auto ticket = answer.ticket;
  for (const auto& other : others) asked_[other] = {answer.state, ++ticket};
  return answer;
}

remote::Answer SharedClient::wait_for(remote::Answer answer) {
  constexpr std::int64_t kLongestNapMs = 10;
  for (std::int64_t round = 0; answer.state == remote::Answer::State::Pending; ++round) {
    if (base::interrupted()) return {};
    base::sleep_ms(std::min(1 + round / 8, kLongestNapMs));
    answer = ask({}, answer.ticket);
  }
  const std::lock_guard lock(mutex_);
  if (!answer.fault.empty()) fault_ = answer.fault;
  return answer;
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

}  // namespace nvcc_guard::exec
