// Gathers what wrappers want, and asks the server for all of it at once.
#pragma once

#include "health.hpp"
#include "nvcc_guard/remote/shared_cache.hpp"
#include "prefetcher.hpp"

namespace nvcc_guard::remote {

// Every call is made with the health's lock.
class Fetcher {
 public:
  Fetcher(std::shared_ptr<Health> health, std::shared_ptr<Prefetcher> prefetcher,
          cache::BlobStore blobs)
      : health_(std::move(health)), prefetcher_(std::move(prefetcher)), blobs_(std::move(blobs)) {}

  Answer ask(const Want& want);
  Answer collect(std::uint64_t ticket);
  // The thread's.
  void take_turn(Health::Lock& lock);

 private:
  struct Request {
    Want want;
    std::int64_t asked_ms = 0;
    Answer answer{Answer::State::Pending};
  };

  struct Flight {
    std::int64_t begun_ms = 0;
    // The most that large blobs may add to the limit, as their bytes arrive.
    std::int64_t allowance_ms = 0;
    std::uint64_t traffic_before = 0;
  };

  struct Haul {
    std::map<std::uint64_t, std::vector<cache::Entry>> entries;
    std::int64_t gain_ms = 0;
    std::int64_t damaged = 0;
  };

  using Batch = std::map<std::uint64_t, Want>;

  Answer answer_with(std::vector<cache::Entry> entries, std::uint64_t ticket);
  Batch pending() const;
  void fetch(const Batch& batch, Health::Lock& lock);
  Haul unload(const Batch& batch, const Values& values) const;
  void probe(Health::Lock& lock);
  void give_up(const std::string& reason, bool down);

  std::shared_ptr<Health> health_;
  std::shared_ptr<Prefetcher> prefetcher_;
  cache::BlobStore blobs_;
  Connection connection_;
  std::map<std::uint64_t, Request> requests_;
  std::uint64_t last_ticket_ = 0;
  // Set while somebody waits for the thread.
  std::optional<Flight> flight_;
};

}  // namespace nvcc_guard::remote
