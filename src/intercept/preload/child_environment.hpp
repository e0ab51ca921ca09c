// The variables for a program that a process of the build starts.
#pragma once

#include "preload.hpp"

namespace nvcc_guard::preload {

// Whether this library could be loaded into the program. With `search`, a bare name is one on PATH.
bool takes_library(const char* program, bool search);

// The bytes that write_child_environment needs.
std::size_t child_environment_size(Words given);
// `guarded` says whether the child is to get this library. Returns a list within `space`.
Words write_child_environment(Words given, bool guarded, void* space);

}  // namespace nvcc_guard::preload
