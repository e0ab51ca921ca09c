// BLAKE2b, for cache keys and content addresses.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace nvcc_guard::base {

struct Digest {
  static constexpr std::size_t kSize = 20;
  std::array<char, kSize> bytes{};

  std::string_view view() const { return {bytes.data(), bytes.size()}; }
  std::string hex() const;
  static Digest from_bytes(std::string_view raw);
  auto operator<=>(const Digest&) const = default;
};

class Hasher {
 public:
  Hasher();
  // Adds a field. Its length goes in too, so ("ab", "c") and ("a", "bc") differ.
  Hasher& add(std::string_view field);
  Hasher& add(const Digest& digest) { return add(digest.view()); }
  Hasher& add(const std::vector<std::string>& fields);
  // Adds a piece of a stream, which may be cut anywhere.
  Hasher& feed(std::string_view bytes);
  Digest finish();

 private:
  alignas(64) std::array<unsigned char, 384> state_{};
};

inline Digest digest_of(std::string_view bytes) { return Hasher().feed(bytes).finish(); }

}  // namespace nvcc_guard::base
