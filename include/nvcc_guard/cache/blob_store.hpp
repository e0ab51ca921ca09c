// Compressed files named by the digest of their contents. Wrappers read and write them directly;
// the daemon only deletes them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "nvcc_guard/base/codec.hpp"

namespace nvcc_guard::cache {

struct Blob {
  base::Digest digest;
  std::uint64_t size = 0;
  std::uint64_t size_on_disk = 0;

  NVCC_GUARD_FIELDS(digest, size, size_on_disk)
};

class BlobStore {
 public:
  explicit BlobStore(std::string folder) : folder_(std::move(folder)) {}

  std::optional<Blob> put(std::string_view content) const;

  // For a blob's file from another machine. Unlike get, it checks the digest itself.
  static bool is_sound(const Blob& blob, std::string_view packed);
  bool put_packed(const base::Digest& digest, std::string_view packed) const;
  // A blob that fails its checksum is deleted, so that the next put restores it.
  std::optional<std::string> get(const Blob& blob) const;
  // Writes the whole file or leaves it alone, in constant memory.
  bool extract(const Blob& blob, const std::string& destination) const;

  std::string path(const base::Digest& digest) const;
  const std::string& folder() const { return folder_; }

 private:
  std::string folder_;
};

}  // namespace nvcc_guard::cache
