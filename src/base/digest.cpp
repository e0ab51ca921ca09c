#include "nvcc_guard/base/digest.hpp"

#include <sodium.h>

#include <algorithm>
#include <stdexcept>
#include "nvcc_guard/base/file_streams.hpp"
#include "nvcc_guard/base/files.hpp"

namespace nvcc_guard::base {
namespace {

using State = crypto_generichash_blake2b_state;

State* as_state(unsigned char* storage) { return reinterpret_cast<State*>(storage); }

}  // namespace

std::string Digest::hex() const {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text;
  for (const char byte : bytes) {
    const auto value = static_cast<unsigned char>(byte);
    text += kDigits[value >> 4U];
    text += kDigits[value & 15U];
  }
  return text;
}

Digest Digest::from_bytes(std::string_view raw) {
  Digest digest;
  std::copy_n(raw.begin(), std::min(raw.size(), kSize), digest.bytes.begin());
  return digest;
}

Hasher::Hasher() {
  static_assert(sizeof(State) <= sizeof(state_));
  // This picks the fastest implementation for the processor.
  static const int kStarted = sodium_init();
  if (kStarted < 0) throw std::runtime_error("libsodium did not start");
  crypto_generichash_blake2b_init(as_state(state_.data()), nullptr, 0, Digest::kSize);
}

Hasher& Hasher::add(std::string_view field) {
  return feed(std::to_string(field.size()) + ':').feed(field);
}

Hasher& Hasher::add(const std::vector<std::string>& fields) {
  add(std::to_string(fields.size()));
  for (const auto& field : fields) add(field);
  return *this;
}

Hasher& Hasher::feed(std::string_view bytes) {
  crypto_generichash_blake2b_update(
      as_state(state_.data()), reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  return *this;
}

Digest Hasher::finish() {
  Digest digest;
  crypto_generichash_blake2b_final(as_state(state_.data()),
                                   reinterpret_cast<unsigned char*>(digest.bytes.data()),
                                   Digest::kSize);
  return digest;
}

std::optional<Digest> digest_file(const std::string& path) {
  const InputFile file(path);
  if (!file) return std::nullopt;
  Hasher hasher;
  std::string buffer(std::size_t{64} * 1024, '\0');
  while (const auto piece = file.read(buffer)) {
    if (piece->empty()) return hasher.finish();
    hasher.feed(*piece);
  }
  return std::nullopt;
}

}  // namespace nvcc_guard::base
