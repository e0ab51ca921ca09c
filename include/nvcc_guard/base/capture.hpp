// Somewhere for a program to write its output, and for us to read it from afterwards.
#pragma once

#include <future>
#include <string>
#include "nvcc_guard/base/platform.hpp"

namespace nvcc_guard::base {

class Capture {
 public:
  // With `as_terminal`, the program colours its messages as it would on our terminal. Throws Error
  // if the system has no descriptor left.
  explicit Capture(bool as_terminal = false);
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture();

  // For a Command's output_file or error_file.
  const std::string& path() const { return path_; }
  // Call once the program has ended.
  std::string finish();

 private:
  bool open_terminal();

  Handle reading_end_ = -1;
  Handle writing_end_ = -1;
  std::string path_;
  std::future<std::string> terminal_text_;
};

}  // namespace nvcc_guard::base
