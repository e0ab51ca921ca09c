// The tokens are the counts of a named semaphore.
#include "nvcc_guard/base/jobserver.hpp"
#include "nvcc_guard/base/system_windows.hpp"

namespace nvcc_guard::base {

Handle Jobserver::connect(const std::string& address) {
  HANDLE semaphore =
      ::OpenSemaphoreW(SYNCHRONIZE | SEMAPHORE_MODIFY_STATE, FALSE, widen(address).c_str());
  return semaphore == nullptr ? -1 : reinterpret_cast<Handle>(semaphore);
}

Jobserver::~Jobserver() {
  while (!tokens_.empty()) release();
  close_handle(handle_);
}

bool Jobserver::try_acquire() {
  if (!connected() || ::WaitForSingleObject(native(handle_), 0) != WAIT_OBJECT_0) return false;
  tokens_ += '+';
  return true;
}

void Jobserver::release() {
  if (tokens_.empty()) return;
  ::ReleaseSemaphore(native(handle_), 1, nullptr);
  tokens_.pop_back();
}

}  // namespace nvcc_guard::base
