// Making a compile's results the same wherever the checkout, the toolkit and the compiler are.
//
// The preprocessor is told what __FILE__ is to say, and its line markers get the roots' tokens.
// No later step then sees a real path, so their results can be shared as they are.
#pragma once

#include "nvcc_guard/cache/roots.hpp"
#include "nvcc_guard/cmdline/invocation.hpp"
#include "nvcc_guard/config/settings.hpp"
#include "nvcc_guard/plan/plan.hpp"
#include "nvcc_guard/plan/preprocessed.hpp"
#include "nvcc_guard/toolkit/toolkit.hpp"

namespace nvcc_guard::exec {

// Quick enough for every hit.
bool wants_relocation(const cmdline::Invocation& invocation, const config::Settings& settings,
                      const base::Environment& environment);
cache::Roots roots_of(const cmdline::Invocation& invocation, const toolkit::Toolkit& toolkit,
                      const config::Settings& settings, const base::Environment& environment);

// For a command of gcc or clang that the build runs itself.
cache::Roots roots_of_host_command(const Strings& words, const config::Settings& settings,
                                   const base::Environment& environment);
// The options that make gcc or clang show each root by its stand-in.
Strings mapping_flags(const cache::Roots& roots);
// The programs that PATH decides on.
Strings host_programs(const cmdline::Invocation& invocation, const base::Environment& environment);

// Returns false, and changes nothing, for a host compiler that cannot map paths.
bool make_relocatable(plan::Plan& plan, const cache::Roots& roots, const std::string& scratch,
                      const std::string& memo_folder);
// Whether it is one of the options that this adds.
bool maps_root(std::string_view word, const cache::Roots& roots);
std::string hide_in_markers(const std::vector<plan::Region>& regions, const cache::Roots& roots);

}  // namespace nvcc_guard::exec
