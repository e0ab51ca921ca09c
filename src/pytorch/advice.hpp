// The words with which a run ends, where PyTorch or the project stopped short of compiling.
#pragma once

#include "project.hpp"
#include "refusals.hpp"

namespace nvcc_guard::pytorch {

class Advice {
 public:
  // `command` is what `run` was given.
  explicit Advice(Strings command) : command_(std::move(command)) {}

  void add(const Refusal& refusal);
  // For a list that the project sets whatever the environment says.
  void add_edit(const Refusal& refusal, const Project& project, const std::string& list);
  void add_lost_modules(const Project& project, arch::Version torch);
  void add_isolation(const Mention& import, const std::string& option);
  void add_gpu_test(const Mention& test);

  // The causes, and then one command that removes them all, if there is one.
  std::string text() const;

 private:
  void say(std::string_view severity, const std::string& message);

  Strings command_;
  std::string lines_;
  // What goes before `nvcc-guard run`.
  Strings edits_;
  Strings assignments_;
  bool has_command_ = false;
  bool needs_more_ = false;
};

}  // namespace nvcc_guard::pytorch
