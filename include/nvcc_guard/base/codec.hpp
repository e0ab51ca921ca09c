// The binary form of messages and cache records. A struct takes part by listing its members:
//   NVCC_GUARD_FIELDS(name, size)
// Members are written in order with no tags, so changing a list changes that format's version.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "nvcc_guard/base/digest.hpp"

#define NVCC_GUARD_FIELDS(...)                    \
  auto fields() { return std::tie(__VA_ARGS__); } \
  auto fields() const { return std::tie(__VA_ARGS__); }

namespace nvcc_guard::base {

template <class T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

template <class T>
concept Record = requires(T value) {
  value.fields();
};

class Encoder {
 public:
  template <Number T>
  void put(T number) {
    auto rest = static_cast<std::uint64_t>(number);
    for (; rest >= 0x80; rest >>= 7U) bytes_ += static_cast<char>(rest | 0x80U);
    bytes_ += static_cast<char>(rest);
  }
  void put(const std::string& text) {
    put(text.size());
    bytes_ += text;
  }
  void put(const Digest& digest) { bytes_ += digest.view(); }
  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <class T>
  void put(const std::vector<T>& values) {
    put(values.size());
    for (const auto& value : values) put(value);
  }
  template <Record T>
  void put(const T& record) {
    std::apply([this](const auto&... field) { (this->put(field), ...); }, record.fields());
  }
  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

// Safe on any input: what is cut short or malformed clears ok().
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  template <Number T>
  void get(T& number) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<unsigned char>(take(1).front());
      value |= static_cast<std::uint64_t>(byte & 0x7FU) << shift;
      if (byte < 0x80) {
        number = static_cast<T>(value);
        return;
      }
    }
    ok_ = false;
  }
  void get(std::string& text) { text = take(get_size()); }
  void get(Digest& digest) { digest = Digest::from_bytes(take(Digest::kSize)); }
  template <class T>
  void get(std::optional<T>& value) {
    if (get_size() != 0) get(value.emplace());
  }
  template <class T>
  void get(std::vector<T>& values) {
    for (auto count = get_size(); count > 0 && ok_; --count) get(values.emplace_back());
  }
  template <Record T>
  void get(T& record) {
    std::apply([this](auto&... field) { (this->get(field), ...); }, record.fields());
  }
  bool ok() const { return ok_ && rest_.empty(); }

 private:
  std::size_t get_size() {
    std::size_t size = 0;
    get(size);
    return size;
  }
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) ok_ = false;
    const auto taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_;
  bool ok_ = true;
};

template <class T>
std::string encode(const T& value) {
  Encoder encoder;
  encoder.put(value);
  return encoder.take();
}

template <class T>
std::optional<T> decode(std::string_view bytes) {
  T value{};
  Decoder decoder(bytes);
  decoder.get(value);
  if (!decoder.ok()) return std::nullopt;
  return value;
}

}  // namespace nvcc_guard::base
