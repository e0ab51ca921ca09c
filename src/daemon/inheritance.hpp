// A root on a network file system may hold a whole cache: an earlier release's, or that of the
// machine which exports it. Each other machine begins with a copy, and leaves the original as it
// is.
#pragma once

#include "nvcc_guard/cache/index.hpp"
#include "nvcc_guard/cache/layout.hpp"

namespace nvcc_guard::daemon {

// Unless this machine has an index, or a daemon is writing to the root's.
void inherit_index(const cache::Layout& layout);
// There may be gigabytes of them, so each is copied when it is first wanted.
void inherit_blobs(const cache::Layout& layout, const std::vector<cache::Entry>& entries);

}  // namespace nvcc_guard::daemon
