#pragma once

#include "announcer.hpp"
#include "job.hpp"

namespace nvcc_guard::driver {

// Gives the command's whole result from the cache, if it is there, and starts no process.
// Otherwise the work is ours to do: if another wrapper was doing it, this has waited for that one.
bool replay_command(const cmdline::Invocation& invocation, const base::Digest& command_key,
                    CacheSession& cache, Announcer& announcer);

// Returns the exit status.
int run_plan(const Job& job, const base::Digest& command_key, Announcer& announcer);

}  // namespace nvcc_guard::driver
