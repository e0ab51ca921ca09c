// Deleting what no entry uses. Each call does little, since the daemon answers nobody meanwhile.
#pragma once

#include "nvcc_guard/cache/index.hpp"
#include "nvcc_guard/cache/layout.hpp"

namespace nvcc_guard::daemon {

// Takes in the reports that wrappers left while no daemon ran.
void read_spool(const cache::Layout& layout, cache::Index& index);

// Successive turns cover the whole state folder.
void sweep(const cache::Layout& layout, cache::Index& index, unsigned turn);

}  // namespace nvcc_guard::daemon
