#include "nvcc_guard/exec/capacity.hpp"

#include "nvcc_guard/base/system.hpp"

namespace nvcc_guard::exec {

int steps_that_fit(std::uint64_t available, const std::vector<std::uint64_t>& resident) {
  // A step may grow to this, or to half as much again as the largest has reached.
  std::uint64_t allowance = std::uint64_t{2} << 30U;
  for (const auto bytes : resident) allowance = std::max(allowance, bytes + bytes / 2);
  for (const auto bytes : resident) available -= std::min(available, allowance - bytes);
  return static_cast<int>(available / allowance);
}

Capacity::Capacity(daemon::Client& daemon, const base::Environment& environment,
                   std::optional<int> fixed_limit)
    : daemon_(daemon),
      jobserver_(environment),
      fixed_limit_(fixed_limit),
      cores_(base::usable_cores()),
      heartbeat_([this] { beat(); }) {}

Capacity::~Capacity() {
  {
    const std::lock_guard lock(mutex_);
    ended_ = true;
  }
  ending_.notify_all();
  heartbeat_.join();
}

void Capacity::beat() {
  std::unique_lock lock(mutex_);
  do {
    daemon_.call(daemon::Lanes{lanes_});
  } while (!ending_.wait_for(lock, std::chrono::milliseconds(200), [this] { return ended_; }));
}

int Capacity::lanes() const {
  const std::lock_guard lock(mutex_);
  return lanes_;
}

bool Capacity::try_add_lane(const std::vector<int>& processes) {
  const std::lock_guard lock(mutex_);
  if (fixed_limit_ ? lanes_ >= *fixed_limit_ : base::monotonic_ms() < ask_again_ms_) return false;
  if (!fixed_limit_ && !has_room(processes)) return false;
  ++lanes_;
  return true;
}

bool Capacity::has_room(const std::vector<int>& processes) {
  const auto cores = std::min(cores_, jobserver_.job_limit().value_or(cores_));
  if (lanes_ >= cores || (jobserver_.connected() && !jobserver_.try_acquire())) return false;
  std::vector<std::uint64_t> resident(static_cast<std::size_t>(lanes_));
  for (std::size_t index = 0; index < std::min(resident.size(), processes.size()); ++index) {
    resident[index] =
        base::process_info(processes[index]).value_or(base::ProcessInfo{}).resident_bytes;
  }
  const auto limit = std::min(cores, lanes_ + steps_that_fit(base::available_memory(), resident));
  if (lanes_ < limit) {
    // With neither a daemon nor a jobserver, nothing says that the other cores are free.
    const auto granted = daemon_.call(daemon::Lanes{lanes_, limit});
    if (granted ? granted->ok : jobserver_.connected()) return true;
  }
  jobserver_.release();
  // In a full build the answer is always no, and asking is not free.
  constexpr std::int64_t kPauseMs = 200;
  ask_again_ms_ = base::monotonic_ms() + kPauseMs;
  return false;
}

void Capacity::keep_lanes(int count) {
  const std::lock_guard lock(mutex_);
  count = std::max(count, 1);
  if (lanes_ <= count) return;
  for (; lanes_ > count; --lanes_) jobserver_.release();
  daemon_.call(daemon::Lanes{lanes_});
}

}  // namespace nvcc_guard::exec
