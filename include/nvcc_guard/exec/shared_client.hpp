// A wrapper's side of the shared cache, which it reaches only through the daemon.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <set>

#include "nvcc_guard/daemon/client.hpp"

namespace nvcc_guard::exec {

// Any thread may call it.
class SharedClient {
 public:
  SharedClient(remote::Config config, daemon::Client& daemon, const cache::BlobStore& blobs)
      : config_(std::move(config)), daemon_(daemon), blobs_(blobs) {}

  // The server is asked once for each key, and together for all that come while `gather` waits.
  std::vector<cache::Entry> entries(const base::Digest& key, const std::function<void()>& gather);
  // Brings those that the local cache lacks, and sets their sizes to what they take up here.
  void fetch(const std::vector<cache::Blob*>& blobs, std::int64_t worth_ms);

  // Where new results go, if anywhere.
  std::optional<remote::Config> destination() const;
  // The latest, or empty.
  std::string fault() const;
  std::int64_t take_lookups();

 private:
  remote::Answer ask(const remote::Want& want, std::uint64_t ticket = 0);
  remote::Answer ask_with_others(const base::Digest& key);
  remote::Answer wait_for(remote::Answer answer);

  remote::Config config_;
  daemon::Client& daemon_;
  const cache::BlobStore& blobs_;
  mutable std::mutex mutex_;
  std::set<base::Digest> unasked_;
  // First answers, which one thread got for another.
  std::map<base::Digest, remote::Answer> asked_;
  std::map<base::Digest, std::vector<cache::Entry>> known_;
  std::string fault_;
  std::int64_t lookups_ = 0;
};

}  // namespace nvcc_guard::exec
