// Sends new entries in the background. Those that a fault holds up are kept for a later try.
#pragma once

#include <deque>

#include "health.hpp"
#include "nvcc_guard/remote/shared_cache.hpp"

namespace nvcc_guard::remote {

// Every call is made with the health's lock.
class Uploader {
 public:
  Uploader(std::shared_ptr<Health> health, cache::BlobStore blobs)
      : health_(std::move(health)), blobs_(std::move(blobs)) {}

  void add(const cache::Entry& entry);
  Backlog flush();
  bool has_work() const { return !queue_.empty(); }
  // The thread's.
  void take_turn(Health::Lock& lock);

 private:
  std::vector<cache::Entry> next_batch() const;
  // Returns how many were sent. The rest have lost a blob to eviction.
  std::int64_t send(const std::vector<cache::Entry>& batch, Store& store) const;
  void fail(const std::string& reason);

  std::shared_ptr<Health> health_;
  cache::BlobStore blobs_;
  Connection connection_;
  std::deque<cache::Entry> queue_;
  std::int64_t retry_ms_ = 0;
  // Set during a flush: when bytes were last seen to move, and how many had by then.
  std::optional<std::int64_t> moved_ms_;
  std::uint64_t traffic_seen_ = 0;
  std::string flush_fault_;
  // In a row. After one, entries are sent singly.
  std::size_t failures_ = 0;
  std::int64_t failing_since_ms_ = 0;
};

}  // namespace nvcc_guard::remote
