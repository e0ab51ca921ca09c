// A build that wants one file of an upload list will soon want the others. They are fetched ahead,
// on a connection that nobody waits for, so that a far server costs a few round trips and not a few
// for each file.
#pragma once

#include <deque>
#include <set>

#include "health.hpp"
#include "nvcc_guard/cache/blob_store.hpp"

namespace nvcc_guard::remote {

// Every call is made with the health's lock.
class Prefetcher {
 public:
  Prefetcher(std::shared_ptr<Health> health, cache::BlobStore blobs)
      : health_(std::move(health)), blobs_(std::move(blobs)) {}

  void follow(const base::Digest& list);
  // Each is given once, since the server may have a newer one by the next time.
  std::optional<std::string> take_manifest(const base::Digest& key);
  // The thread's.
  void take_turn(Health::Lock& lock);

 private:
  using Manifests = std::map<base::Digest, std::string>;

  Manifests fetch(const base::Digest& list, Store& store) const;

  std::shared_ptr<Health> health_;
  cache::BlobStore blobs_;
  Connection connection_;
  std::deque<base::Digest> queue_;
  std::set<base::Digest> followed_;
  Manifests manifests_;
  std::int64_t fetched_ms_ = 0;
};

}  // namespace nvcc_guard::remote
