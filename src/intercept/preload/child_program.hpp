// What a process of the build is about to start. All of it may run after vfork.
#pragma once

#include "preload.hpp"

namespace nvcc_guard::preload {

// Looks for a bare name as execvp does. Returns `name` itself if it is not found.
const char* find_on_path(const char* name, Path& found);

// Whether its loader, or its interpreter's, would complain of this library.
bool is_foreign(const char* program);

// clang takes as long to load its libraries as to compile a small file, so it is worth taking
// its place before it starts.
bool is_slow_to_start_compiler(const char* program);

}  // namespace nvcc_guard::preload
