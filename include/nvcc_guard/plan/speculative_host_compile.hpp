// The host's side of a source holds the fat binary, so nvcc compiles it last. But the compiler
// proper only copies those bytes through to the assembler: it can run beside the device's steps,
// on an empty fat binary, and the real bytes go into its assembly text afterwards.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "nvcc_guard/plan/plan.hpp"

namespace nvcc_guard::plan {

// Adds a SpeculativeCompile step, whose command makes the empty fat binary, before the host's
// compile.
void add_speculative_host_compile(Unit& unit, const std::string& folder);

// The assembly text with the real fat binary in place of the empty one; both are as fatbinary
// writes them for C. Nothing unless they differ in their bytes alone.
std::optional<std::string> with_fat_binary(std::string_view assembly, std::string_view empty,
                                           std::string_view real);

}  // namespace nvcc_guard::plan
