// Running a step of cl.exe.
#pragma once

#include "nvcc_guard/exec/job.hpp"

namespace nvcc_guard::exec {

// Gives the command cl's own spelling, through a response file in `folder` if it is long. Returns
// the line with which cl will name its source.
std::string adapt_for_msvc(base::Command& command, const std::string& folder);

// On Windows, cl and NVIDIA's tools print messages on either stream. Afterwards they are all among
// the errors, without that line.
void gather_messages(cache::Transcript& transcript, const std::string& source_line);

}  // namespace nvcc_guard::exec
