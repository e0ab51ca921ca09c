// A server that keeps bytes under names.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <atomic>
#include "nvcc_guard/base/strings.hpp"
#include "nvcc_guard/remote/address.hpp"

namespace nvcc_guard::remote {

// Only a store's own thread waits this long. A compile gives up far sooner (breaker.hpp).
constexpr int kStallSeconds = 10;
constexpr std::size_t kMostObjectBytes = std::size_t{500} << 20U;

struct Object {
  std::string name;
  std::string bytes;
};

using Traffic = std::atomic<std::uint64_t>;
using Values = std::vector<std::optional<std::string>>;

// Each call is one round trip, and throws Error if any part of it fails. One thread at a time.
class Store {
 public:
  Store() = default;
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  virtual ~Store() = default;

  // In the order of the names, with nothing for one that is absent.
  virtual Values get(const Strings& names) = 0;
  virtual void put(const std::vector<Object>& objects) = 0;

  // Counts the bytes as they move, for another thread to watch. Set before the first call.
  Traffic* traffic = nullptr;
};

// It connects at its first call. Throws Error for an address that this build cannot serve.
std::unique_ptr<Store> open_store(const Config& config);

}  // namespace nvcc_guard::remote
