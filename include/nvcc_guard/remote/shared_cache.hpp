// The daemon's side of one shared cache. No call waits for the network: three threads do, which
// fetch, fetch ahead and upload, each with a connection of its own.
#pragma once

#include <memory>

#include "nvcc_guard/cache/index.hpp"
#include "nvcc_guard/remote/address.hpp"

namespace nvcc_guard::remote {

// A key's entries, or blobs to be put into the local cache.
struct Want {
  std::optional<base::Digest> key{};
  std::vector<cache::Blob> blobs{};
  // The compile time that the blobs save.
  std::int64_t worth_ms = 0;
  // Asked for in the same request. Their answers have the tickets that follow this one's.
  std::vector<base::Digest> more_keys{};
  NVCC_GUARD_FIELDS(key, blobs, worth_ms, more_keys)
};

struct Answer {
  enum class State { Pending, Answered, NotAsked };
  State state = State::NotAsked;
  // To ask again with, while it is pending.
  std::uint64_t ticket = 0;
  std::vector<cache::Entry> entries{};
  // A whole sentence, with no secret in it.
  std::string fault{};
  NVCC_GUARD_FIELDS(state, ticket, entries, fault)
};

struct Backlog {
  std::int64_t waiting = 0;
  // Set once the rest cannot be sent.
  std::string fault{};
  NVCC_GUARD_FIELDS(waiting, fault)
};

class Health;
class Fetcher;
class Prefetcher;
class Uploader;

class SharedCache {
 public:
  SharedCache(const Config& config, const cache::BlobStore& blobs);
  SharedCache(const SharedCache&) = delete;
  SharedCache& operator=(const SharedCache&) = delete;
  ~SharedCache();

  // The first call has no ticket.
  Answer fetch(const Want& want, std::uint64_t ticket);
  void upload(const cache::Entry& entry);
  // Ends any pause for one more try. Call it until nothing waits, or there is a fault.
  Backlog flush();
  bool has_uploads() const;
  std::vector<cache::Counter> take_counts();

 private:
  std::shared_ptr<Health> health_;
  std::shared_ptr<Prefetcher> prefetcher_;
  std::shared_ptr<Fetcher> fetcher_;
  std::shared_ptr<Uploader> uploader_;
};

}  // namespace nvcc_guard::remote
