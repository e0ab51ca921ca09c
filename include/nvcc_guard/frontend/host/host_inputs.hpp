// What a host compiler's result depends on, beside its sources.
#pragma once

#include "nvcc_guard/cache/roots.hpp"
#include "nvcc_guard/cache/take_snapshot.hpp"
#include "nvcc_guard/plan/plan.hpp"
#include "nvcc_guard/toolkit/host_compiler.hpp"

namespace nvcc_guard::host {

// One of db/host_options.table, with which the result cannot be kept.
bool has_troublesome_option(const plan::Step& step, const base::Environment& environment);

// What can change the compiler's parts and search paths. It is the same for all of a unit's steps.
Strings probe_arguments(const plan::Step& step, const cache::Roots& roots);
// Of gcc or clang with those arguments. The answer is remembered in `memo_folder`.
std::optional<toolkit::HostCompiler> recall_compiler(const Strings& arguments,
                                                     const base::Environment& environment,
                                                     const std::string& scratch,
                                                     const std::string& memo_folder);

// Adds the compiler's parts, where it looks for headers, and what the command defines and includes.
void add_compiler_inputs(const plan::Step& step, const toolkit::HostCompiler& compiler,
                         const std::string& scratch, cache::Inputs& inputs);

}  // namespace nvcc_guard::host
