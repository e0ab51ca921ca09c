// One connection to the daemon, on which nothing waits past its deadline.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "nvcc_guard/cache/layout.hpp"
#include "nvcc_guard/daemon/protocol.hpp"

namespace nvcc_guard::daemon {

struct Frame {
  Header header;
  std::string body;
};

class Channel {
 public:
  // Null if no daemon of this user's listens.
  static std::unique_ptr<Channel> open(const cache::Layout& layout);

  Channel() = default;
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  virtual ~Channel() = default;

  // After a failure the channel is of no more use.
  virtual bool send(const std::string& frame, std::int64_t timeout_ms) = 0;
  virtual std::optional<Frame> receive(std::int64_t timeout_ms) = 0;
  virtual bool timed_out() const = 0;
};

}  // namespace nvcc_guard::daemon
