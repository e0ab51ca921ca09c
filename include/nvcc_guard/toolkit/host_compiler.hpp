// What stands behind a host compiler's name, and where it looks for files.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "nvcc_guard/base/codec.hpp"
#include "nvcc_guard/base/environment.hpp"

namespace nvcc_guard::toolkit {

struct HostCompiler {
  // The driver and all that it runs: cc1plus and as, also behind a link or a script.
  Strings programs;
  // Those that do not exist are here too, since they may appear.
  Strings include_folders;
  Strings library_folders;
  // The options that the driver passed on, which -march=native and spec files add to.
  Strings expanded_options;

  NVCC_GUARD_FIELDS(programs, include_folders, library_folders, expanded_options)
};

// `compiler` is the program and its options, with no input, output or phase. Returns nothing for
// a compiler that does not answer -v as gcc and clang do.
std::optional<HostCompiler> probe_host_compiler(Strings compiler, base::Environment environment,
                                                const std::string& scratch);

// The same, remembered in `memo_folder` until one of its programs changes. `circumstances` is a
// digest of the variables that the compiler heeds.
std::optional<HostCompiler> recall_host_compiler(const Strings& compiler,
                                                 const base::Environment& environment,
                                                 const base::Digest& circumstances,
                                                 const std::string& scratch,
                                                 const std::string& memo_folder);

// cl.exe has no such -v, and needs none: its parts lie beside it.
std::optional<HostCompiler> describe_msvc(const Strings& compiler,
                                          const base::Environment& environment);

// Reads the text of `gcc -v -c`. Programs are left as it names them.
std::optional<HostCompiler> parse_verbose_compile(std::string_view text);

}  // namespace nvcc_guard::toolkit
