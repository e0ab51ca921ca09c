// The steps that the host compiler runs.
#pragma once

#include <map>
#include <mutex>

#include "nvcc_guard/toolkit/host_compiler.hpp"
#include "tool_run.hpp"

namespace nvcc_guard::driver {

// A host compile as far as its assembly text (plan/head_start.hpp).
struct HeadStart {
  std::string assembly_file;
  std::string empty_fat_binary;
  cache::Transcript transcript;
};

class HostSteps {
 public:
  explicit HostSteps(const Workshop& workshop) : workshop_(workshop) {}

  // Nothing if there was no spare core in time, or the compile is not of the plainest kind.
  std::optional<HeadStart> take_head_start(const plan::Step& step, const plan::Step& compile,
                                           Lane& lane);
  StepResult compile(const plan::Step& step, const std::optional<HeadStart>& head_start,
                     Lane& lane);
  // Adds what a step read beside its sources: the compiler's parts, and where it looks for headers.
  void add_inputs(const plan::Step& step, StepResult& result);
  // Null if the compiler's results cannot be kept, or need not be.
  const toolkit::HostCompiler* compiler_of(const plan::Step& step);

 private:
  Strings rule_arguments() const;
  std::optional<Strings> files_read_by(plan::Step compile, Lane& lane) const;
  StepResult repair(const plan::Step& step, const StepResult& first, Lane& lane);
  StepResult finish(const HeadStart& head_start, const plan::Step& compile, Lane& lane) const;

  const Workshop& workshop_;
  std::mutex mutex_;
  std::map<Strings, std::optional<toolkit::HostCompiler>> compilers_;
};

// Whether the object would show the line numbers in its source.
bool records_lines(const plan::Step& host_compile);

}  // namespace nvcc_guard::driver
