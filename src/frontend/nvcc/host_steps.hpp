// The steps that the host compiler runs.
#pragma once

#include <map>
#include <mutex>

#include "nvcc_guard/exec/tool_run.hpp"
#include "nvcc_guard/toolkit/host_compiler.hpp"

namespace nvcc_guard::frontend {

// A host compile as far as its assembly text (plan/speculative_host_compile.hpp).
struct SpeculativeCompile {
  std::string assembly_file;
  std::string empty_fat_binary;
  cache::Transcript transcript;
};

class HostSteps {
 public:
  explicit HostSteps(const exec::UnitContext& context) : context_(context) {}

  // Nothing if there was no spare core in time, or the compile is not of the plainest kind.
  std::optional<SpeculativeCompile> start_speculative_compile(const plan::Step& step,
                                                              const plan::Step& compile,
                                                              exec::Lane& lane);
  exec::StepResult compile(const plan::Step& step,
                           const std::optional<SpeculativeCompile>& speculation, exec::Lane& lane);
  // Adds what a step read beside its sources: the compiler's parts, and where it looks for headers.
  void add_inputs(const plan::Step& step, exec::StepResult& result);
  // Null if the compiler's results cannot be kept, or need not be.
  const toolkit::HostCompiler* compiler_of(const plan::Step& step);

 private:
  Strings rule_arguments() const;
  std::optional<Strings> files_read_by(plan::Step compile, exec::Lane& lane) const;
  exec::StepResult repair(const plan::Step& step, const exec::StepResult& first, exec::Lane& lane);
  exec::StepResult finish(const SpeculativeCompile& speculation, const plan::Step& compile,
                          exec::Lane& lane) const;

  const exec::UnitContext& context_;
  std::mutex mutex_;
  std::map<Strings, std::optional<toolkit::HostCompiler>> compilers_;
};

// Whether the object would show the line numbers in its source.
bool records_lines(const plan::Step& host_compile);

}  // namespace nvcc_guard::frontend
