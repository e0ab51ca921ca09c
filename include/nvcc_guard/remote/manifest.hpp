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

// An upload list names the source files that one machine sent in a row, for readers to fetch ahead.
struct ListedFile {
  base::Digest key;
  std::vector<cache::Blob> blobs;
  NVCC_GUARD_FIELDS(key, blobs)
};

constexpr std::size_t kFilesInAList = 64;

std::string list_name(const base::Digest& list);
std::string write_list(const std::vector<ListedFile>& files, const base::Digest& list);
// Empty if it is damaged.
std::vector<ListedFile> read_list(std::string_view bytes, const base::Digest& list);

// A manifest names its list in an entry of its own, which is no record, and which a reader that
// knows no lists passes over.
cache::Entry list_pointer(const base::Digest& key, const base::Digest& list);
std::optional<base::Digest> take_list_pointer(std::vector<cache::Entry>& entries);

// One that no other call makes, on any machine.
base::Digest unique_digest();

}  // namespace nvcc_guard::remote
