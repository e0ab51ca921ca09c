#include "nvcc_guard/daemon/protocol.hpp"

namespace nvcc_guard::daemon {
namespace {

// The magic, then the version, the kind and the body's size, least significant byte first.
constexpr std::string_view kMagic = "NVCG";

void put(std::string& bytes, std::size_t value, int width) {
  for (; width > 0; --width, value >>= 8U) bytes += static_cast<char>(value);
}

std::size_t get(std::string_view bytes) {
  std::size_t value = 0;
  for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte) {
    value = value << 8U | static_cast<unsigned char>(*byte);
  }
  return value;
}

}  // namespace

std::string frame(Kind kind, std::string_view body, std::uint16_t version) {
  std::string bytes(kMagic);
  put(bytes, version, 2);
  put(bytes, static_cast<std::size_t>(kind), 2);
  put(bytes, body.size(), 4);
  return bytes.append(body);
}

std::optional<Header> parse_header(std::string_view bytes) {
  if (bytes.size() != kHeaderSize || !bytes.starts_with(kMagic)) return std::nullopt;
  const Header header{static_cast<std::uint16_t>(get(bytes.substr(4, 2))),
                      static_cast<Kind>(get(bytes.substr(6, 2))), get(bytes.substr(8))};
  return header.body_size <= kMostBodyBytes ? std::optional(header) : std::nullopt;
}

}  // namespace nvcc_guard::daemon
