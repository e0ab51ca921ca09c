// One try at a unit, with one recipe.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "device_steps.hpp"
#include "host_steps.hpp"
#include "old_defaults.hpp"

namespace nvcc_guard::frontend {

class Attempt {
 public:
  // Told of a failure that a repair might mend. Returns whether another attempt will follow.
  using OnSetback = std::function<bool(const compat::Setback&)>;

  // With `fresh_stub`, the host's stub must have today's line numbers.
  Attempt(plan::Unit unit, compat::Recipe recipe, const compat::Circumstances& circumstances,
          bool fresh_stub, const exec::UnitContext& context, HostSteps& host);

  void preprocess(const OnSetback& on_setback);
  void compile(const OnSetback& on_setback);
  bool failed() const { return scheduler_.failed_step().has_value(); }

  compat::Survey survey(const std::string& pipeline) const;
  void add_places(policy::Findings& findings) const;
  // Whether the host compiler's messages may point at lines that have since moved.
  bool printed_moved_lines() const;
  // What nvcc would have printed and returned, with all that the steps read and found.
  exec::StepResult outcome() const;

 private:
  bool run_step(std::size_t index, exec::Lane& lane);
  exec::StepResult dispatch(const plan::Step& step, exec::Lane& lane);
  bool would_find_maskless_code(const plan::Step& cicc) const;
  exec::StepResult run_preprocessor(const plan::Step& step, exec::Lane& lane);
  exec::StepResult write_dependencies(const plan::Step& step) const;
  Parse parse_of(const plan::Step& step) const;
  Strings library_folders();
  std::string text_made_by(const plan::Step& preprocessor) const;
  std::string text_of(const std::string& pipeline) const;
  std::string text_with_macros(const std::string& pipeline) const;
  void run(const std::function<bool(const plan::Step&)>& chosen, const OnSetback& on_setback);

  plan::Unit unit_;
  const compat::Recipe recipe_;
  const compat::Circumstances& circumstances_;
  bool fresh_stub_;
  const exec::UnitContext& context_;
  HostSteps& host_;
  // By step, and by file. Each step's thread writes only its own.
  std::vector<exec::StepResult> results_;
  std::map<std::string, plan::TextDigests> texts_;
  std::optional<SpeculativeCompile> speculation_;
  OldDefaults defaults_;
  exec::Scheduler scheduler_;
};

}  // namespace nvcc_guard::frontend
