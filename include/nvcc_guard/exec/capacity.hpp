// How many of a compile's steps may run at once. The first always may, since the build gave us
// that slot. Each further one needs spare memory, a spare core, and the jobserver's token.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "nvcc_guard/base/jobserver.hpp"
#include "nvcc_guard/daemon/client.hpp"

namespace nvcc_guard::exec {

// How many more steps the memory has room for, beside running ones that hold `resident` bytes.
int steps_that_fit(std::uint64_t available, const std::vector<std::uint64_t>& resident);

class Capacity {
 public:
  // `fixed_limit` is a number that the user chose, which is taken at its word.
  Capacity(daemon::Client& daemon, const base::Environment& environment,
           std::optional<int> fixed_limit);
  Capacity(const Capacity&) = delete;
  Capacity& operator=(const Capacity&) = delete;
  ~Capacity();

  // `processes` are those of the running steps.
  bool try_add_lane(const std::vector<int>& processes);
  // Gives back all but this many.
  void keep_lanes(int count);
  int lanes() const;

 private:
  bool has_room(const std::vector<int>& processes);
  void beat();

  daemon::Client& daemon_;
  base::Jobserver jobserver_;
  std::optional<int> fixed_limit_;
  int cores_;
  mutable std::mutex mutex_;
  std::condition_variable ending_;
  int lanes_ = 1;
  std::int64_t ask_again_ms_ = 0;
  bool ended_ = false;
  // Tells the daemon that we are alive, or others would take over the work that we claimed.
  std::thread heartbeat_;
};

}  // namespace nvcc_guard::exec
