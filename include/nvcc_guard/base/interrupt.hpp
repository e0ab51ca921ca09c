// Ctrl-C and its kin are noted rather than obeyed at once, so that we can clean up first.
#pragma once

namespace nvcc_guard::base {

void catch_interrupts();
bool interrupted();
// If we were interrupted, ends this process as that signal would have.
void end_if_interrupted();

// Thrown to unwind through the destructors that clean up.
struct Interrupted {};

inline void throw_if_interrupted() {
  if (interrupted()) throw Interrupted();
}

}  // namespace nvcc_guard::base
