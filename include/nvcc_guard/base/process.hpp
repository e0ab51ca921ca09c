// Starting programs. Arguments are passed as they are: no shell is involved.
#pragma once

#include <mutex>
#include <string>

#include "nvcc_guard/base/environment.hpp"
#include "nvcc_guard/base/platform.hpp"
#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::base {

struct Command {
  // The first is a path, or a name to find on the environment's PATH.
  Strings arguments;
  Environment environment;
  // Files that take the program's output. Where empty, it shares ours.
  std::string output_file{};
  std::string error_file{};
  // If we die, the program is asked to end and not killed.
  bool cleans_up = false;
};

struct ExitStatus {
  int code = 0;
  // The signal that ended the program, or 0.
  int signal = 0;

  bool ok() const { return code == 0 && signal == 0; }
  // The status as a shell reports it.
  int shell_code() const { return signal == 0 ? code : 128 + signal; }
};

// A running program. It dies with the thread that started it, which must also wait for it.
class Child {
 public:
  // Throws Error if the program cannot be started.
  explicit Child(const Command& command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  ExitStatus wait();
  // Ends the program and all that it started. Any thread may call it.
  void kill();
  // Asks the program to end, so that it can clean up.
  void terminate();
  int id() const { return id_; }

 private:
  int id_ = 0;
#ifdef _WIN32
  Handle process_ = -1;
  Handle job_ = -1;
#endif
  std::mutex mutex_;
  bool reaped_ = false;
};

struct Captured {
  ExitStatus status;
  std::string output{};
  std::string errors{};
};

// Runs the program to its end, or until we are interrupted.
Captured run_and_capture(Command command);
// Runs the program to its end on our own streams, or until we are interrupted.
ExitStatus run(const Command& command);
// Runs the program as if it were this one: signals are passed on, and what they mean is up to it.
ExitStatus run_in_foreground(const Command& command);
// Ends this process as that program ended.
[[noreturn]] void end_as(const ExitStatus& status);

// Starts a program that outlives us and holds none of our files or our terminal.
void start_detached(const Command& command);
// Makes this process that program. Returns only by throwing Error.
[[noreturn]] void become(const Command& command);

}  // namespace nvcc_guard::base
