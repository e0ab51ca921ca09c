// A wrapper's side of the daemon. Whatever goes wrong, a call soon returns nothing, and after the
// first such fault every later call does so at once.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "nvcc_guard/base/environment.hpp"
#include "nvcc_guard/cache/layout.hpp"
#include "nvcc_guard/daemon/protocol.hpp"

namespace nvcc_guard::daemon {

class Channel;
struct Frame;

enum class Start { IfNeeded, Never };

// How long a compile waits for a reply, and a person at a subcommand.
constexpr std::int64_t kCompileTimeoutMs = 1000;
constexpr std::int64_t kCommandTimeoutMs = 30'000;

// Any thread may call it. It connects at the first call.
class Client {
 public:
  Client(cache::Layout layout, base::Environment environment, Start start,
         std::int64_t timeout_ms = kCompileTimeoutMs);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  template <class Request>
  std::optional<typename Request::Reply> call(const Request& request) {
    const auto body = exchange(Request::kKind, base::encode(request));
    return body ? base::decode<typename Request::Reply>(*body) : std::nullopt;
  }
  // Never connects: without a connection, the report waits on disk for the next daemon.
  void send(const SendReport& report);

  // Why the last call gave nothing.
  std::string fault() const;
  bool given_up() const;
  // Another machine's daemon has the folder. Unlike the other faults, this one does not pass.
  bool held_elsewhere() const;

 private:
  std::optional<std::string> exchange(Kind kind, const std::string& body);
  std::optional<Frame> round_trip(Kind kind, const std::string& body);
  bool ensure_connected();
  bool start_daemon();
  bool replace_older_daemon();
  void give_up(std::string reason);

  cache::Layout layout_;
  base::Environment environment_;
  Start start_;
  std::int64_t timeout_ms_;
  mutable std::mutex mutex_;
  std::unique_ptr<Channel> channel_;
  // The daemon did not answer some wrapper lately.
  bool suspect_ = false;
  bool given_up_ = false;
  bool held_elsewhere_ = false;
  std::string fault_;
};

// Waits until no daemon has the folder. Returns false if one still does.
bool wait_for_exit(const cache::Layout& layout, std::int64_t timeout_ms);

}  // namespace nvcc_guard::daemon
