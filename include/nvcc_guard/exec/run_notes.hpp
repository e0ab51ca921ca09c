// What the wrappers under one `run` have seen, for the line that ends a failure without advice.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "nvcc_guard/base/environment.hpp"

namespace nvcc_guard::exec {

enum class RunNote { AskedVersion, UsedNvcc, FailedStep, MissingPath, LikelyCause, FailedProbe };

// Does nothing outside `run`. The latest text stays.
void leave_run_note(RunNote note, std::string_view text, const base::Environment& environment);
// Notes a step that has failed, and an input or an output's folder of it that does not exist.
void note_failed_step(std::string_view program, const Strings& inputs, std::string_view output,
                      const base::Environment& environment);
std::optional<std::string> run_note(RunNote note, const base::Environment& environment);

}  // namespace nvcc_guard::exec
