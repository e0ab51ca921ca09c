// Which folders are this machine's own, and which other machines see too.
#pragma once

#include <cstdint>
#include <string>

#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::base {

// The path need not exist yet.
bool is_on_network_disk(const std::string& path);
// In bytes. The largest number where it is not known.
std::int64_t disk_size(const std::string& folder);
// Starts of paths for this user's folders on this machine, the most lasting first. They depend on
// no variable that a job or a sandbox sets, so that every process agrees on them.
Strings machine_folder_stems();
std::string host_name();

}  // namespace nvcc_guard::base
