// The steps that the host compiler runs.
#pragma once

#include <map>
#include <mutex>

#include "nvcc_guard/toolkit/host_compiler.hpp"
#include "tool_run.hpp"

namespace nvcc_guard::driver {

class HostSteps {
 public:
  explicit HostSteps(const Workshop& workshop) : workshop_(workshop) {}

  StepResult compile(const plan::Step& step, Lane& lane);
  // Adds what a step read beside its sources: the compiler's parts, and where it looks for headers.
  void add_inputs(const plan::Step& step, StepResult& result);
  // Null if the compiler's results cannot be kept, or need not be.
  const toolkit::HostCompiler* compiler_of(const plan::Step& step);

 private:
  const Workshop& workshop_;
  std::mutex mutex_;
  std::map<Strings, std::optional<toolkit::HostCompiler>> compilers_;
};

// Whether the object would show the line numbers in its source.
bool records_lines(const plan::Step& host_compile);

}  // namespace nvcc_guard::driver
