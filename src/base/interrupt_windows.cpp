#include <atomic>

#include "nvcc_guard/base/interrupt.hpp"
#include "nvcc_guard/base/system_windows.hpp"

namespace nvcc_guard::base {
namespace {

std::atomic<bool> was_interrupted;

BOOL WINAPI note_interrupt(DWORD event) {
  was_interrupted = true;
  // Where the console is closing, the process ends as soon as this returns.
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) ::Sleep(2000);
  return TRUE;
}

}  // namespace

void catch_interrupts() { ::SetConsoleCtrlHandler(note_interrupt, TRUE); }

bool interrupted() { return was_interrupted; }

void end_if_interrupted() {
  if (interrupted()) ::ExitProcess(STATUS_CONTROL_C_EXIT);
}

}  // namespace nvcc_guard::base
