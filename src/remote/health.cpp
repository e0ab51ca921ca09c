#include "health.hpp"

#include "nvcc_guard/base/format.hpp"

namespace nvcc_guard::remote {

void Health::start_thread(const std::shared_ptr<Health>& health, std::function<void(Lock&)> turn) {
  const Lock starting(health->mutex);
  ++health->threads_;
  health->started_.emplace_back([health, turn = std::move(turn)] {
    Lock lock(health->mutex);
    while (!health->stopping_) turn(lock);
    --health->threads_;
    health->changed.notify_all();
  });
}

void Health::stop_threads() {
  Lock lock(mutex);
  stopping_ = true;
  changed.notify_all();
  const bool ended =
      changed.wait_for(lock, std::chrono::milliseconds(50), [this] { return threads_ == 0; });
  lock.unlock();
  // The TLS library frees a thread's state as it ends, which must come before the process's exit.
  for (auto& thread : started_) ended ? thread.join() : thread.detach();
}

std::optional<std::string> Health::use(Connection& connection, Lock& lock,
                                       const std::function<void(Store&)>& work) const {
  std::optional<std::string> failure;
  lock.unlock();
  try {
    if (!connection.store) connection.store = open_store(config_, connection.traffic);
    work(*connection.store);
  } catch (const std::exception& error) {
    failure = describe(error, config_);
  }
  lock.lock();
  return failure;
}

std::string Health::sentence(std::string_view trouble, std::string_view reason) const {
  const auto address = Address::parse(config_.url).value_or(Address{});
  return base::format("the shared cache {} {}: {}", address.text(), trouble, reason);
}

}  // namespace nvcc_guard::remote
