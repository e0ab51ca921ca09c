#include <fcntl.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include "nvcc_guard/base/terminal_capture.hpp"

namespace nvcc_guard::base {
namespace {

// A read fails once the last writer has closed its end.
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

TerminalCapture::TerminalCapture() : reading_end_(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) {
  std::array<char, 128> name{};
  if (reading_end_ < 0 || ::grantpt(reading_end_) != 0 || ::unlockpt(reading_end_) != 0 ||
      ::ptsname_r(reading_end_, name.data(), name.size()) != 0) {
    return;
  }
  writing_end_ = ::open(name.data(), O_WRONLY | O_NOCTTY | O_CLOEXEC);
  termios mode{};
  if (writing_end_ < 0 || ::tcgetattr(writing_end_, &mode) != 0) return;
  // Or newlines would gain a carriage return.
  ::cfmakeraw(&mode);
  ::tcsetattr(writing_end_, TCSANOW, &mode);
  path_ = name.data();
  text_ = std::async(std::launch::async, read_to_end, reading_end_);
}

TerminalCapture::~TerminalCapture() {
  if (writing_end_ >= 0) ::close(writing_end_);
  if (text_.valid()) text_.wait();
  if (reading_end_ >= 0) ::close(reading_end_);
}

std::string TerminalCapture::finish() {
  if (writing_end_ >= 0) ::close(std::exchange(writing_end_, -1));
  return text_.valid() ? text_.get() : "";
}

}  // namespace nvcc_guard::base
