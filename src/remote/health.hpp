// What a shared cache's threads and the daemon's own know of the server.
#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/remote/circuit_breaker.hpp"
#include "nvcc_guard/remote/store.hpp"

namespace nvcc_guard::remote {

struct Connection {
  Traffic traffic = 0;
  std::unique_ptr<Store> store;
};

class Health {
 public:
  using Lock = std::unique_lock<std::mutex>;

  explicit Health(Config config) : config_(std::move(config)) {}

  // Runs `turn` with the lock, again and again, on a thread of its own.
  static void start_thread(const std::shared_ptr<Health>& health, std::function<void(Lock&)> turn);
  // Joins them if they end soon, and else leaves them: one may be stuck in a name lookup.
  void stop_threads();

  // Lets go of the lock while `work` uses the store, which is opened if need be. Returns why it
  // failed, if it did.
  std::optional<std::string> use(Connection& connection, Lock& lock,
                                 const std::function<void(Store&)>& work) const;
  // As in "the shared cache URL `trouble`: `reason`".
  std::string sentence(std::string_view trouble, std::string_view reason) const;
  const Config& config() const { return config_; }

  // It guards the rest, and the members of the threads' classes.
  std::mutex mutex;
  std::condition_variable changed;
  CircuitBreaker breaker;
  // Its last lookup failed, and was not merely slow.
  bool down = false;
  std::string lookup_fault;
  std::string upload_fault;
  // Lookups go on, but their misses may be refusals.
  std::string doubt;
  // So a blob that it has is not taken to be sound.
  bool gave_damaged = false;
  std::map<std::string, std::int64_t> counts;

 private:
  Config config_;
  int threads_ = 0;
  std::vector<std::thread> started_;
  bool stopping_ = false;
};

}  // namespace nvcc_guard::remote
