#include "nvcc_guard/cache/blob_store.hpp"

#include <zstd.h>

#include <functional>
#include <memory>

#include <utility>
#include "nvcc_guard/base/file_streams.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"

namespace nvcc_guard::cache {
namespace {

// Format 1: this tag, the digest, and one zstd frame with a checksum.
constexpr std::string_view kTag = "NGB1";
constexpr int kLevel = 1;
// A small window keeps a hit's memory, and so its page faults, low.
constexpr int kWindowLog = 17;
constexpr std::size_t kChunk = std::size_t{32} * 1024;

std::string header_of(const base::Digest& digest) {
  return std::string(kTag).append(digest.view());
}

std::optional<std::string> pack(const base::Digest& digest, std::string_view content) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, kLevel);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_windowLog, kWindowLog);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  auto packed = header_of(digest);
  const auto start = packed.size();
  packed.resize(start + ZSTD_compressBound(content.size()));
  const auto size = ZSTD_compress2(context.get(), packed.data() + start, packed.size() - start,
                                   content.data(), content.size());
  if (ZSTD_isError(size) != 0) return std::nullopt;
  packed.resize(start + size);
  return packed;
}

enum class Outcome { Whole, Corrupt, NotTaken };

using Sink = std::function<bool(std::string_view)>;

// Gives the next piece, for which it may use the buffer.
using Tap = std::function<std::string_view(std::string& buffer)>;

Outcome unpack(const Tap& tap, const Blob& blob, const Sink& sink) {
  // MinGW frees a thread's variables before it runs their destructors.
#ifndef __MINGW32__
  thread_local
#endif
      const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)>
          kContext(ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_DCtx_reset(kContext.get(), ZSTD_reset_session_only);
  ZSTD_DCtx_setParameter(kContext.get(), ZSTD_d_windowLogMax, kWindowLog);
  std::string packed(std::min<std::uint64_t>(kChunk, blob.size_on_disk + kChunk / 32), '\0');
  std::string plain(std::min<std::uint64_t>(4 * kChunk, blob.size + 1), '\0');
  const auto header = header_of(blob.digest);
  auto input = tap(packed);
  if (!input.starts_with(header)) return Outcome::Corrupt;
  input.remove_prefix(header.size());

  for (std::uint64_t total = 0;;) {
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{plain.data(), plain.size(), 0};
    const auto left = ZSTD_decompressStream(kContext.get(), &out, &in);
    total += out.pos;
    if (ZSTD_isError(left) != 0 || total > blob.size) return Outcome::Corrupt;
    if (!sink({plain.data(), out.pos})) return Outcome::NotTaken;
    if (left == 0) return total == blob.size ? Outcome::Whole : Outcome::Corrupt;
    input.remove_prefix(in.pos);
    if (input.empty() && out.pos < out.size) {
      input = tap(packed);
      if (input.empty()) return Outcome::Corrupt;
    }
  }
}

bool read_blob(const std::string& path, const Blob& blob, const Sink& sink) {
  const base::InputFile file(path);
  if (!file) return false;
  const auto tap = [&](std::string& buffer) { return file.read(buffer).value_or(""); };
  const auto outcome = unpack(tap, blob, sink);
  if (outcome == Outcome::Corrupt) base::remove_file(path);
  return outcome == Outcome::Whole;
}

}  // namespace

std::string BlobStore::path(const base::Digest& digest) const {
  const auto name = digest.hex();
  return base::join_path(base::join_path(folder_, name.substr(0, 2)), name);
}

std::optional<Blob> BlobStore::put(std::string_view content) const {
  Blob blob{base::digest_of(content), content.size()};
  const auto packed = pack(blob.digest, content);
  if (!packed) return std::nullopt;
  blob.size_on_disk = packed->size();
  return put_packed(blob.digest, *packed) ? std::optional(blob) : std::nullopt;
}

bool BlobStore::is_sound(const Blob& blob, std::string_view packed) {
  constexpr std::uint64_t kLargest = std::uint64_t{8} << 30U;
  base::Hasher hasher;
  const auto tap = [&](std::string& /*buffer*/) { return std::exchange(packed, {}); };
  const auto hash = [&](std::string_view piece) {
    hasher.feed(piece);
    return true;
  };
  return blob.size <= kLargest && unpack(tap, blob, hash) == Outcome::Whole &&
         hasher.finish() == blob.digest;
}

bool BlobStore::put_packed(const base::Digest& digest, std::string_view packed) const {
  const auto file = path(digest);
  // Written even if it is there: the copy may be damaged, or about to be evicted.
  return base::make_private_folder(folder_) &&
         base::make_private_folder(std::string(base::folder_of(file))) &&
         base::replace_file(file, packed);
}

std::optional<std::string> BlobStore::get(const Blob& blob) const {
  std::string content;
  content.reserve(std::min<std::uint64_t>(blob.size, 1U << 26U));
  const auto gather = [&](std::string_view piece) {
    content += piece;
    return true;
  };
  if (!read_blob(path(blob.digest), blob, gather)) return std::nullopt;
  return content;
}

bool BlobStore::extract(const Blob& blob, const std::string& destination) const {
  base::ReplacementFile file(destination);
  const auto write = [&](std::string_view piece) { return file.write(piece); };
  return read_blob(path(blob.digest), blob, write) && file.commit();
}

}  // namespace nvcc_guard::cache
