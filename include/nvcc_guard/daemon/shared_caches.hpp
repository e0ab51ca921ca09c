// The shared caches that wrappers have named. Each brings its own settings, so one daemon serves
// projects that use different servers.
#pragma once

#include <map>

#include "nvcc_guard/remote/shared_cache.hpp"

namespace nvcc_guard::daemon {

class SharedCaches {
 public:
  explicit SharedCaches(cache::BlobStore blobs) : blobs_(std::move(blobs)) {}

  // Null if there are too many already.
  remote::SharedCache* find(const remote::Config& config);
  // Those that cannot be sent count as waiting, with a fault, once no other does.
  remote::Backlog flush();
  std::vector<cache::Counter> take_counts();

 private:
  struct Known {
    std::unique_ptr<remote::SharedCache> cache;
    std::int64_t used_ms = 0;
  };

  cache::BlobStore blobs_;
  std::map<std::string, Known> known_;
};

}  // namespace nvcc_guard::daemon
