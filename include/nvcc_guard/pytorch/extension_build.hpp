// PyTorch can refuse a build before it calls any compiler. `run` prevents that through the
// command's variables where that is sound, and otherwise says afterwards what to do.
#pragma once

#include <memory>

#include "nvcc_guard/config/settings.hpp"

namespace nvcc_guard::pytorch {

class ExtensionBuild {
 public:
  ExtensionBuild(Strings command, const config::Settings& settings);
  ExtensionBuild(const ExtensionBuild&) = delete;
  ExtensionBuild& operator=(const ExtensionBuild&) = delete;
  ~ExtensionBuild();

  // Sets PyTorch's variables, and announces it. Returns whether the build may go on.
  bool prepare(base::Environment& environment);
  // The nvcc setting, or the toolkit that PyTorch needs in place of the default.
  const std::string& nvcc() const;
  // The last words of the run, if any. `environment` is the one that the command had.
  std::string conclusion(bool failed, const base::Environment& environment) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

// For each call of nvcc. PyTorch asks for its version just before the checks that can refuse a
// build, which shows `run` the project and the targets, wherever pip has unpacked it.
void note_nvcc_call(const Strings& arguments, const base::Environment& environment);

}  // namespace nvcc_guard::pytorch
