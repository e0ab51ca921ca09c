// The variables for a program that a process of the build starts.
#pragma once

#include "preload.hpp"

namespace nvcc_guard::preload {

// The bytes that write_child_environment needs.
std::size_t child_environment_size(Words given);
// `guarded` says whether the child is to get this library. `compiler` is null, or the one in whose
// place nvcc-guard is started. Returns a list within `space`.
Words write_child_environment(Words given, bool guarded, const char* compiler, void* space);

// After a chroot or a change of user it may not be, and the loader would complain in every process.
bool is_library_in_reach();

}  // namespace nvcc_guard::preload
