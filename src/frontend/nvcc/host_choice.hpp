// Another host compiler, where the build's is not installed or is too new for the toolkit.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "nvcc_guard/targets/decide.hpp"

namespace nvcc_guard::frontend {

// Leaves out a -ccbin that names nothing, unless it names a compiler for another machine.
// Returns the places where it was looked for.
Strings drop_missing_host_compiler(targets::Decision& decision,
                                   const base::Environment& environment);

// The newest compiler on PATH that the toolkit takes, if these diagnostics say that `refused` is
// too new.
std::optional<std::string> older_host_compiler(std::string_view diagnostics,
                                               const std::string& refused,
                                               const base::Environment& environment);

void use_host_compiler(targets::Decision& decision, const std::string& compiler);

// Thrown to have the command planned again.
struct HostCompilerRefused {
  std::string refused;
  std::string replacement;
};

}  // namespace nvcc_guard::frontend
