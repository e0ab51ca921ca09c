// NVRTC does not say what it read. So every file that any directive could name counts, whatever
// the conditionals process it.
#pragma once

#include "nvcc_guard/cache/take_snapshot.hpp"

namespace nvcc_guard::nvrtc {

// Starts from the inputs' text and folders. Returns false where the headers cannot be listed.
bool add_possible_headers(cache::Inputs& inputs);

}  // namespace nvcc_guard::nvrtc
