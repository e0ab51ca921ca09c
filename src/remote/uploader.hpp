// Sends new entries in the background. Those that a fault holds up are kept for a later try.
#pragma once

#include <deque>

#include "health.hpp"
#include "nvcc_guard/remote/manifest.hpp"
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
  using Entries = std::vector<cache::Entry>;

  Entries next_batch() const;
  // Returns the entries whose blobs the server now has. The rest have lost one to eviction.
  Entries send_blobs(Entries batch, bool check_contents, Store& store) const;
  // Returns those that the server took.
  Entries send_manifests(Entries batch, Store& store) const;
  bool list_is_due() const;
  void send_list(Health::Lock& lock);
  void fail(const std::string& reason);

  std::shared_ptr<Health> health_;
  cache::BlobStore blobs_;
  Connection connection_;
  std::deque<cache::Entry> queue_;
  std::int64_t retry_ms_ = 0;
  // The upload list that new manifests point to. It is written once, when it is complete.
  base::Digest list_ = unique_digest();
  std::vector<ListedFile> listed_;
  std::int64_t listed_ms_ = 0;
  // Set during a flush: when bytes were last seen to move, and how many had by then.
  std::optional<std::int64_t> moved_ms_;
  std::uint64_t traffic_seen_ = 0;
  std::string flush_fault_;
  // In a row. After one, entries are sent singly.
  std::size_t failures_ = 0;
  std::int64_t failing_since_ms_ = 0;
};

}  // namespace nvcc_guard::remote
