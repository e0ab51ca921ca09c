#include "nvcc_guard/base/process.hpp"

#include <future>

#include "nvcc_guard/base/capture.hpp"
#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/interrupt.hpp"
#include "spawn.hpp"

namespace nvcc_guard::base {

std::string resolve_program(const Command& command) {
  auto program = command.environment.find_program(command.arguments.front());
  if (!program) throw Error(format("cannot run {}: no such program", command.arguments.front()));
  return *program;
}

ExitStatus run(const Command& command) {
  Child child(command);
  auto finished = std::async(std::launch::async, [&] { return child.wait(); });
  while (finished.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    if (interrupted()) child.kill();
  }
  return finished.get();
}

Captured run_and_capture(Command command) {
  Capture output;
  Capture errors;
  command.output_file = output.path();
  command.error_file = errors.path();
  const auto status = run(command);
  return {status, output.finish(), errors.finish()};
}

}  // namespace nvcc_guard::base
