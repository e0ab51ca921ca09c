#include <atomic>
#include <csignal>

#include "nvcc_guard/base/interrupt.hpp"

namespace nvcc_guard::base {
namespace {

std::atomic<int> caught_signal;

void note_signal(int signal) { caught_signal = signal; }

// Unlike SIG_IGN, a handler is not passed on to the programs that we start.
void overlook_signal(int /*signal*/) {}

void handle(int signal, void (*handler)(int)) {
  struct sigaction action {};
  ::sigaction(signal, nullptr, &action);
  if (action.sa_handler == SIG_IGN) return;  // As under nohup.
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  ::sigaction(signal, &action, nullptr);
}

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) handle(signal, note_signal);
  // A file size limit then fails the one write, as a full disk does.
  handle(SIGXFSZ, overlook_signal);
  // With SIGCHLD ignored, exit statuses would be lost.
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
}

bool interrupted() { return caught_signal != 0; }

void end_if_interrupted() {
  if (!interrupted()) return;
  static_cast<void>(std::signal(caught_signal, SIG_DFL));
  static_cast<void>(std::raise(caught_signal));
}

}  // namespace nvcc_guard::base
