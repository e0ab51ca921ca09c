#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <future>

#include "nvcc_guard/base/capture.hpp"
#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/interrupt.hpp"
#include "nvcc_guard/base/process.hpp"
#include "nvcc_guard/base/system.hpp"
#include "spawn.hpp"

namespace nvcc_guard::base {
namespace {

// Children stay in our process group, so that the terminal's Ctrl-C and Ctrl-Z reach them. That
// leaves no group to signal. Each is stopped first, or it could start another behind the walk.
void kill_tree(int id) {
  ::kill(id, SIGSTOP);
  for (const int child : children_of(id)) kill_tree(child);
  ::kill(id, SIGKILL);
}

std::atomic<int> foreground_child;
std::atomic<int> early_signal;

// What the terminal sends reaches the program without us.
void pass_signal_on(int signal, siginfo_t* info, void* /*context*/) {
  if (foreground_child == 0) {
    early_signal = signal;
  } else if (signal == SIGHUP || (info->si_code <= 0 && info->si_pid != foreground_child)) {
    ::kill(foreground_child, signal);
  }
}

ExitStatus reap(int id) {
  int status = 0;
  while (::waitpid(id, &status, 0) < 0) {
    if (errno != EINTR) return {.code = 1};
  }
  if (WIFSIGNALED(status)) return {.signal = WTERMSIG(status)};
  return {.code = WEXITSTATUS(status)};
}

}  // namespace

Child::Child(const Command& command) : id_(spawn(command, Lifetime::Ours)) {}

Child::~Child() {
  if (reaped_) return;
  kill_tree(id_);
  reap(id_);
}

ExitStatus Child::wait() {
  // WNOWAIT keeps the id ours until kill() can no longer use it.
  siginfo_t info{};
  while (::waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOWAIT) < 0 && errno == EINTR) {
  }
  const std::lock_guard lock(mutex_);
  reaped_ = true;
  return reap(id_);
}

void Child::kill() {
  const std::lock_guard lock(mutex_);
  if (!reaped_) kill_tree(id_);
}

void Child::terminate() {
  const std::lock_guard lock(mutex_);
  if (!reaped_) ::kill(id_, SIGTERM);
}

ExitStatus run_in_foreground(const Command& command) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2}) {
    struct sigaction action {};
    ::sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    action.sa_sigaction = pass_signal_on;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    ::sigaction(signal, &action, nullptr);
  }
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  Child child(command);
  foreground_child = child.id();
  if (early_signal != 0) ::kill(child.id(), early_signal);
  const auto status = child.wait();
  foreground_child = 0;
  return status;
}

void end_as(const ExitStatus& status) {
  if (status.signal != 0) {
    // The program's core is the one that is wanted.
    const rlimit no_core{0, 0};
    ::setrlimit(RLIMIT_CORE, &no_core);
    static_cast<void>(std::signal(status.signal, SIG_DFL));
    static_cast<void>(std::raise(status.signal));
  }
  std::_Exit(status.shell_code());
}

void start_detached(const Command& command) { reap(spawn(command, Lifetime::Detached)); }

void become(const Command& command) {
  const auto program = resolve_program(command);
  const auto arguments = to_pointers(command.arguments);
  const auto variables = to_pointers(command.environment.entries());
  ::execve(program.c_str(), const_cast<char* const*>(arguments.data()),
           const_cast<char* const*>(variables.data()));
  throw Error(format("cannot run {}: {}", program, last_system_error()));
}

}  // namespace nvcc_guard::base
