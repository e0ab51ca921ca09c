// A server that keeps bytes under names.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/strings.hpp"
#include "nvcc_guard/remote/address.hpp"

namespace nvcc_guard::remote {

// Only a store's own thread waits this long. A compile gives up far sooner (circuit_breaker.hpp).
constexpr int kStallSeconds = 10;
constexpr std::size_t kMostObjectBytes = std::size_t{500} << 20U;

enum class Cause { Address, Certificate, Credentials, Permission, Server };

class Fault : public base::Error {
 public:
  Fault(Cause kind, const std::string& reason, std::string what_to_do = "")
      : Error(reason), cause(kind), advice(std::move(what_to_do)) {}

  Cause cause;
  // Our own words, where the reason may be the server's.
  std::string advice;
};

// The reason and the advice, less any secret that the server has echoed.
std::string describe(const std::exception& error, const Config& config);

struct Object {
  std::string name;
  std::string bytes;
};

using Traffic = std::atomic<std::uint64_t>;
using Values = std::vector<std::optional<std::string>>;

// Each call is one round trip, and throws Fault if any part of it fails. One thread at a time.
class Store {
 public:
  Store() = default;
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  virtual ~Store() = default;

  // In the order of the names, with nothing for one that is absent.
  virtual Values get(const Strings& names) = 0;
  // False also where the server will not say.
  virtual std::vector<bool> has(const Strings& names) = 0;
  // Returns the names that the server has already, and does not let us overwrite.
  virtual Strings put(const std::vector<Object>& objects) = 0;
  // If the server allows it.
  virtual void remove(const std::string& name) = 0;

  // Set while what looks like a miss may be a refusal.
  virtual std::optional<Fault> doubt() const { return std::nullopt; }
};

// It connects at its first call, and counts bytes in `traffic` as they move, for another thread to
// watch. Throws Fault for an address that this build cannot serve.
std::unique_ptr<Store> open_store(const Config& config, Traffic& traffic);

}  // namespace nvcc_guard::remote
