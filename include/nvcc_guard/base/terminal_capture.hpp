// A pseudo-terminal that gathers what a program writes, so that it colours its messages as it
// would on ours.
#pragma once

#include <future>
#include <string>

namespace nvcc_guard::base {

class TerminalCapture {
 public:
  TerminalCapture();
  TerminalCapture(const TerminalCapture&) = delete;
  TerminalCapture& operator=(const TerminalCapture&) = delete;
  ~TerminalCapture();

  // What the program should open. Empty if the system has no terminal to give.
  const std::string& path() const { return path_; }
  // Call once the program has ended.
  std::string finish();

 private:
  int reading_end_ = -1;
  int writing_end_ = -1;
  std::string path_;
  std::future<std::string> text_;
};

}  // namespace nvcc_guard::base
