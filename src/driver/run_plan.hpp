#pragma once

#include "job.hpp"
#include "nvcc_guard/driver/announcer.hpp"

namespace nvcc_guard::driver {

// Gives the command's whole result from the cache, if it is there, and starts no process.
// Otherwise the work is ours to do: if another wrapper was doing it, this has waited for that one.
bool replay_command(const cmdline::Invocation& invocation, const base::Digest& command_key,
                    CacheSession& cache, Announcer& announcer);

// Makes the unit's folder.
Workshop workshop_for(const Job& job, std::size_t index);
// The device link's inputs include objects that the same command has just made.
std::vector<base::Digest> digests_of_earlier_results(const plan::Plan& plan, std::size_t index);

// Returns the exit status.
int run_plan(const Job& job, const base::Digest& command_key, Announcer& announcer);

}  // namespace nvcc_guard::driver
