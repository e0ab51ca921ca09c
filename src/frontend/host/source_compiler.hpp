// The repair loop's frontend for one C or C++ source. Each attempt preprocesses it, edits the text
// and checks that, with no output. Only the last text is compiled for real.
#pragma once

#include "nvcc_guard/frontend/host/host_repair.hpp"
#include "nvcc_guard/repair/loop.hpp"

namespace nvcc_guard::host {

class SourceCompiler : public repair::Frontend {
 public:
  SourceCompiler(const HostCommand& command, const HostCommand::Source& source,
                 const HostContext& host, const repair::RepairContext& context);

  bool compile(const repair::RepairSet& repairs, repair::Reviewer& reviewer) override;
  repair::Sources& sources() override { return *sources_; }

  // Compiles as the user asked, with these repairs. Where the command links, this gives an object.
  exec::StepResult finish(const repair::RepairSet& repairs);
  // An attempt is then checked only if that fails.
  void finish_each_attempt() { finishes_each_attempt_ = true; }
  const std::optional<exec::StepResult>& finished() const { return finished_; }
  std::string object() const { return file_named(".o"); }
  // A precompiled header must keep its macros, which a preprocessed text has lost.
  bool can_finish() const { return !source_.is_header || !is_edited_; }
  const cache::Inputs& inputs() const { return inputs_; }

 private:
  Strings on_source(Strings command, const repair::RepairSet& repairs) const;
  Strings for_check(std::initializer_list<Role> more_left_out = {}) const;
  exec::StepResult check_text(const repair::RepairSet& repairs);
  bool silence_false_warnings(const diag::Diagnostics& diagnostics,
                              const repair::RepairSet& repairs);
  void add_text_options(Strings& command, const repair::RepairSet& repairs) const;
  void add_output(Strings& command) const;
  void name_dependency_file(Strings& command) const;
  std::string file_named(std::string_view ending) const;
  std::string text_file() const;

  const HostCommand& command_;
  const HostCommand::Source& source_;
  const HostContext& host_;
  const repair::RepairContext& context_;
  bool is_clang_ = false;
  std::string unedited_;
  std::string edited_;
  bool is_edited_ = false;
  bool preprocessor_spoke_ = false;
  bool finishes_each_attempt_ = false;
  std::optional<exec::StepResult> finished_;
  Strings silenced_;
  std::optional<repair::Sources> sources_;
  cache::Inputs inputs_;
};

}  // namespace nvcc_guard::host
