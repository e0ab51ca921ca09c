// Finding the nvcc that the build would have used without us.
#pragma once

#include <string>

#include "nvcc_guard/base/environment.hpp"
#include "nvcc_guard/cmdline/invocation.hpp"

namespace nvcc_guard::toolkit {

struct Hints {
  // The first argument, where we are a launcher.
  std::string launched;
  // The `nvcc` setting: a program, a name on PATH, or a toolkit's folder.
  std::string setting;
};

// Whether our first argument is a compiler to launch, and not an argument for nvcc.
bool names_a_compiler(const std::string& argument, const base::Environment& environment);

// Never returns this program. Throws Error if there is no nvcc.
std::string locate(const Hints& hints, const cmdline::Invocation& invocation,
                   const base::Environment& environment);

// Every nvcc in the usual places, each once.
Strings installed(const base::Environment& environment);

bool is_script(const std::string& path);

// The environment to run this nvcc in. If it is a script that leads back to us, we will know.
base::Environment environment_for(const std::string& nvcc, base::Environment environment);
bool called_by_own_nvcc(const base::Environment& environment);

// In a shadow toolkit, the file that names the real nvcc.
constexpr std::string_view kShadowNote = "bin/.nvcc-guard-real-nvcc-1";
// The real nvcc, if `nvcc` is a shadow's.
std::optional<std::string> shadowed_nvcc(const std::string& nvcc);

}  // namespace nvcc_guard::toolkit
