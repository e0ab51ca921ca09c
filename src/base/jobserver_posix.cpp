#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/jobserver.hpp"
#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::base {
namespace {

// Opening the pipe anew makes it non-blocking for us alone.
int open_pipe(const std::string& path) {
  struct stat info {};
  if (::stat(path.c_str(), &info) != 0 || !S_ISFIFO(info.st_mode)) return -1;
  return ::open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
}

}  // namespace

Handle Jobserver::connect(const std::string& address) {
  if (address.starts_with("fifo:")) return open_pipe(address.substr(5));
  const auto ends = split(address, ",");
  if (ends.size() != 2 || !to_integer(ends[0]) || !to_integer(ends[1])) return -1;
  // Make advertises descriptors that it has closed, and their numbers may have been reused.
  const auto reading = status("/proc/self/fd/" + ends[0]);
  const auto writing = status("/proc/self/fd/" + ends[1]);
  if (!reading || !writing || !reading->same_file(*writing)) return -1;
  return open_pipe("/proc/self/fd/" + ends[0]);
}

Jobserver::~Jobserver() {
  while (!tokens_.empty()) release();
  if (connected()) ::close(handle_);
}

bool Jobserver::try_acquire() {
  char token = 0;
  if (!connected() || ::read(handle_, &token, 1) != 1) return false;
  tokens_ += token;
  return true;
}

void Jobserver::release() {
  if (tokens_.empty()) return;
  // The pipe has room, since this byte came out of it.
  [[maybe_unused]] const auto written = ::write(handle_, &tokens_.back(), 1);
  tokens_.pop_back();
}

}  // namespace nvcc_guard::base
