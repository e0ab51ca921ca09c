#include "fetcher.hpp"

#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/remote/manifest.hpp"

namespace nvcc_guard::remote {
namespace {

constexpr std::uint64_t kLeastBytesPerMs = 1000;
constexpr std::string_view kTooSlow = "it is too slow";

std::int64_t worth_of(const Want& want) {
  return std::clamp<std::int64_t>(want.worth_ms, 0, kPauseMs);
}

std::int64_t allowance_of(const Want& want) {
  std::uint64_t bytes = 0;
  for (const auto& blob : want.blobs)
    bytes += std::min<std::uint64_t>(blob.size_on_disk, kMostObjectBytes);
  return std::min(static_cast<std::int64_t>(bytes / kLeastBytesPerMs), worth_of(want) / 2);
}

}  // namespace

Answer Fetcher::ask(const Want& want) {
  const auto now = base::monotonic_ms();
  // Those of wrappers that were killed.
  std::erase_if(requests_, [&](const auto& one) { return now - one.second.asked_ms > kPauseMs; });
  // One that is down has to answer a probe first.
  if (health_->down || !health_->breaker.may_ask(now)) return {};
  const auto ticket = ++last_ticket_;
  if (want.key && want.blobs.empty() && want.more_keys.empty()) {
    if (const auto bytes = prefetcher_->take_manifest(*want.key))
      return answer_with(read_manifest(*bytes, *want.key).value(), ticket);
  }
  requests_[ticket] = {want, now};
  for (const auto& key : want.more_keys) requests_[++last_ticket_] = {{.key = key}, now};
  if (!flight_) flight_ = {now};
  health_->changed.notify_all();
  return {Answer::State::Pending, ticket};
}

Answer Fetcher::answer_with(std::vector<cache::Entry> entries, std::uint64_t ticket) {
  if (const auto list = take_list_pointer(entries)) prefetcher_->follow(*list);
  return {Answer::State::Answered, ticket, std::move(entries)};
}

Answer Fetcher::collect(std::uint64_t ticket) {
  // The limit is kept here, so that it holds whatever the thread is stuck in.
  const auto limit = health_->breaker.limit_ms();
  const auto flight = flight_.value_or(Flight{base::monotonic_ms()});
  const auto earned_ms =
      static_cast<std::int64_t>((connection_.traffic - flight.traffic_before) / kLeastBytesPerMs);
  if (base::monotonic_ms() - flight.begun_ms > limit + std::min(flight.allowance_ms, earned_ms)) {
    const bool silent = limit == kLongestWaitMs;
    give_up(std::string(silent ? "it does not answer" : kTooSlow), silent);
  }
  const auto request = requests_.find(ticket);
  if (request == requests_.end()) return {};
  if (request->second.answer.state == Answer::State::Pending)
    return {Answer::State::Pending, ticket};
  return std::move(requests_.extract(request).mapped().answer);
}

void Fetcher::give_up(const std::string& reason, bool down) {
  const auto now = base::monotonic_ms();
  health_->breaker.note_failure(flight_ ? now - flight_->begun_ms : 0, now);
  health_->down = down;
  health_->lookup_fault = health_->sentence("is left alone for a while", reason);
  ++health_->counts["faults"];
  flight_.reset();
  for (const auto& [ticket, want] : pending()) requests_.erase(ticket);
}

Fetcher::Batch Fetcher::pending() const {
  Batch batch;
  for (const auto& [ticket, request] : requests_) {
    if (request.answer.state == Answer::State::Pending) batch[ticket] = request.want;
  }
  return batch;
}

void Fetcher::take_turn(Health::Lock& lock) {
  const auto waiting = pending();
  if (waiting.empty()) {
    flight_.reset();
    if (health_->breaker.take_turn_to_probe(base::monotonic_ms())) return probe(lock);
    health_->changed.wait_for(lock, std::chrono::seconds(1));
    return;
  }
  fetch(waiting, lock);
}

void Fetcher::fetch(const Batch& batch, Health::Lock& lock) {
  Strings names;
  Flight flight{base::monotonic_ms(), 0, connection_.traffic};
  for (const auto& [ticket, want] : batch) {
    if (want.key) names.push_back(manifest_name(*want.key));
    for (const auto& blob : want.blobs) names.push_back(blob_name(blob.digest));
    flight.allowance_ms += allowance_of(want);
  }
  flight_ = flight;
  Haul haul;
  std::string doubt;
  const auto failure = health_->use(connection_, lock, [&](Store& store) {
    haul = unload(batch, names.empty() ? Values{} : store.get(names));
    if (const auto fault = store.doubt())
      doubt = health_->sentence("gives nothing", describe(*fault, health_->config()));
  });

  const auto is_awaited = [&](const auto& one) { return requests_.contains(one.first); };
  if (!base::any_of(batch, is_awaited)) {
    if (!failure) health_->down = false;
    return;
  }
  if (failure) return give_up(*failure, true);
  for (const auto& [ticket, want] : batch) {
    if (requests_.contains(ticket))
      requests_[ticket].answer = answer_with(std::move(haul.entries[ticket]), ticket);
  }
  health_->counts["damaged"] += haul.damaged;
  health_->gave_damaged = health_->gave_damaged || haul.damaged > 0;
  health_->doubt = doubt;
  health_->down = false;
  health_->lookup_fault.clear();
  const auto now = base::monotonic_ms();
  health_->breaker.note_reply(now - flight.begun_ms, haul.gain_ms, now);
  flight_.reset();
  if (health_->breaker.paused()) give_up(std::string(kTooSlow), false);
}

Fetcher::Haul Fetcher::unload(const Batch& batch, const Values& values) const {
  Haul haul;
  auto value = values.begin();
  for (const auto& [ticket, want] : batch) {
    if (const auto* bytes = want.key ? &*value++ : nullptr; bytes != nullptr && *bytes) {
      auto entries = read_manifest(**bytes, *want.key);
      if (entries) haul.entries[ticket] = std::move(*entries);
      haul.damaged += entries ? 0 : 1;
    }
    bool whole = true;
    for (const auto& blob : want.blobs) {
      const auto& bytes = *value++;
      const bool sound = bytes && cache::BlobStore::is_sound(blob, *bytes);
      haul.damaged += bytes && !sound ? 1 : 0;
      whole = whole && sound && blobs_.put_packed(blob.digest, *bytes);
    }
    if (whole) haul.gain_ms += worth_of(want);
  }
  return haul;
}

void Fetcher::probe(Health::Lock& lock) {
  std::int64_t waited_ms = 0;
  const auto failure = health_->use(connection_, lock, [&](Store& store) {
    // The first also pays for the connection.
    store.get({manifest_name({})});
    const auto begun = base::monotonic_ms();
    store.get({manifest_name({})});
    waited_ms = base::monotonic_ms() - begun;
  });
  health_->down = failure.has_value();
  if (!failure) health_->breaker.note_probe(waited_ms);
}

}  // namespace nvcc_guard::remote
