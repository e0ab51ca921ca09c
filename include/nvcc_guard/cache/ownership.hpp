// Which files are ours. The dir setting may name any folder, also one with the user's files in it.
#pragma once

#include "nvcc_guard/cache/layout.hpp"

namespace nvcc_guard::cache {

// The folder to keep the state in: `dir`, or one inside it if the user's files are in the way.
std::string state_folder(const std::string& dir);

// Makes the folder and marks it as ours. Returns whether it is marked.
bool mark_as_ours(const Layout& layout);

// As blobs, probes and announcements are named, and the files that are about to become one.
bool is_generated_name(std::string_view name);

// Deletes every blob, and nothing else. Throws Error if one stays.
void delete_blobs(const Layout& layout);

}  // namespace nvcc_guard::cache
