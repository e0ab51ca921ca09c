#include <fcntl.h>
#include <sys/mman.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include "nvcc_guard/base/capture.hpp"
#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/files.hpp"

namespace nvcc_guard::base {
namespace {

// A terminal's read fails once the last writer has closed its end.
std::string read_to_end(int handle) {
  std::string text;
  std::array<char, 4096> buffer{};
  while (true) {
    const auto count = ::read(handle, buffer.data(), buffer.size());
    if (count > 0) {
      text.append(buffer.data(), static_cast<std::size_t>(count));
    } else if (count == 0 || errno != EINTR) {
      return text;
    }
  }
}

}  // namespace

Capture::Capture(bool as_terminal) {
  if (as_terminal && open_terminal()) return;
  if (reading_end_ >= 0) ::close(reading_end_);
  // A file in memory: making one on disk for each stream of each step is slow.
  reading_end_ = ::memfd_create("output", MFD_CLOEXEC);
  if (reading_end_ < 0) throw Error("cannot capture a program's output: " + last_system_error());
  path_ = "/proc/self/fd/" + std::to_string(reading_end_);
}

bool Capture::open_terminal() {
  reading_end_ = ::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  std::array<char, 128> name{};
  if (reading_end_ < 0 || ::grantpt(reading_end_) != 0 || ::unlockpt(reading_end_) != 0 ||
      ::ptsname_r(reading_end_, name.data(), name.size()) != 0) {
    return false;
  }
  writing_end_ = ::open(name.data(), O_WRONLY | O_NOCTTY | O_CLOEXEC);
  termios mode{};
  if (writing_end_ < 0 || ::tcgetattr(writing_end_, &mode) != 0) return false;
  // Or newlines would gain a carriage return.
  ::cfmakeraw(&mode);
  ::tcsetattr(writing_end_, TCSANOW, &mode);
  path_ = name.data();
  terminal_text_ = std::async(std::launch::async, read_to_end, reading_end_);
  return true;
}

Capture::~Capture() {
  if (writing_end_ >= 0) ::close(writing_end_);
  if (terminal_text_.valid()) terminal_text_.wait();
  ::close(reading_end_);
}

std::string Capture::finish() {
  if (writing_end_ >= 0) ::close(std::exchange(writing_end_, -1));
  return terminal_text_.valid() ? terminal_text_.get() : read_to_end(reading_end_);
}

}  // namespace nvcc_guard::base
