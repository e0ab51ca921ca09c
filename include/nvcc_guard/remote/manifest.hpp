// What a server holds: under a key's name, its entries; under a blob's, its file from the cache.
#pragma once

#include "nvcc_guard/cache/index.hpp"

namespace nvcc_guard::remote {

// Both begin with the format's version, so that releases with different formats do not meet.
std::string manifest_name(const base::Digest& key);
std::string blob_name(const base::Digest& digest);

// The newest first, with only their ids and records. Nothing if it is damaged, or another key's.
std::optional<std::vector<cache::Entry>> read_manifest(std::string_view bytes,
                                                       const base::Digest& key);

// `bytes` may be empty or damaged. The oldest entries give way.
std::string manifest_with(std::string_view bytes, const cache::Entry& entry);

}  // namespace nvcc_guard::remote
