// What goes into cache keys. Files that are known only afterwards are in a record's snapshot.
#pragma once

#include "nvcc_guard/base/digest.hpp"
#include "nvcc_guard/cmdline/invocation.hpp"
#include "nvcc_guard/config/settings.hpp"
#include "nvcc_guard/exec/cache_session.hpp"
#include "nvcc_guard/toolkit/machine.hpp"

namespace nvcc_guard::exec {

// The levels of db/environment.table, each of which includes those before it.
enum class KeyScope { Tool, Host, Command };

// Returns them.
Strings add_variables(base::Hasher& hasher, const base::Environment& environment, KeyScope scope,
                      const cache::Roots& roots);

// PWD, if that is the working folder.
std::string working_folder_as_named(const base::Environment& environment);

// Whether one result serves for any -o, which is then left out of the key.
bool ignores_output_name(const cmdline::Invocation& invocation);

cache::Facts command_facts(const cmdline::Invocation& invocation, const std::string& nvcc,
                           const toolkit::Machine& machine, const config::Settings& settings,
                           const base::Environment& environment, CacheSession& cache);
base::Digest command_key(const cache::Facts& facts);
// For the history, which only has to tell them apart.
cache::Facts with_digests(cache::Facts facts);

// `earlier` are the digests of what the command's other units made for this one.
base::Digest unit_key(const base::Digest& command, std::size_t index,
                      const std::vector<base::Digest>& earlier = {});

// Names the place that a unit's object goes to.
base::Digest object_identity(const cmdline::Invocation& invocation, std::size_t index,
                             const cache::Roots& roots);

}  // namespace nvcc_guard::exec
