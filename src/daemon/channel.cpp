#include "channel.hpp"

#include "transport.hpp"

#include <boost/asio/read.hpp>
#include <boost/asio/write.hpp>

namespace nvcc_guard::daemon {
namespace {

namespace asio = boost::asio;
using Clock = std::chrono::steady_clock;

class SocketChannel final : public Channel {
 public:
  bool open(const cache::Layout& layout) {
    return !connect(socket_, Address(layout)) && peer_is_same_user(socket_);
  }

  bool send(const std::string& frame, std::int64_t timeout_ms) override {
    asio::async_write(socket_, asio::buffer(frame), Completion{this});
    return finish(deadline(timeout_ms));
  }

  std::optional<Frame> receive(std::int64_t timeout_ms) override {
    const auto limit = deadline(timeout_ms);
    std::string bytes(kHeaderSize, '\0');
    const auto header = read(bytes, limit) ? parse_header(bytes) : std::nullopt;
    if (!header) return std::nullopt;
    bytes.resize(header->body_size);
    if (!read(bytes, limit)) return std::nullopt;
    return Frame{*header, std::move(bytes)};
  }

  bool timed_out() const override { return timed_out_; }

 private:
  struct Completion {
    SocketChannel* channel;
    void operator()(boost::system::error_code error, std::size_t /*size*/) const {
      channel->succeeded_ = !error;
    }
  };

  static Clock::time_point deadline(std::int64_t timeout_ms) {
    return Clock::now() + std::chrono::milliseconds(timeout_ms);
  }

  bool read(std::string& bytes, Clock::time_point limit) {
    asio::async_read(socket_, asio::buffer(bytes), Completion{this});
    return finish(limit);
  }

  bool finish(Clock::time_point limit) {
    succeeded_.reset();
    context_.restart();
    context_.run_until(limit);
    // It may have been we who were stopped, as by Ctrl-Z.
    if (!succeeded_) context_.poll();
    if (succeeded_) return *succeeded_;
    timed_out_ = true;
    boost::system::error_code ignored;
    socket_.close(ignored);
    context_.run();
    return false;
  }

  asio::io_context context_{1};
  Socket socket_{context_};
  std::optional<bool> succeeded_;
  bool timed_out_ = false;
};

}  // namespace

std::unique_ptr<Channel> Channel::open(const cache::Layout& layout) {
  auto channel = std::make_unique<SocketChannel>();
  if (!channel->open(layout)) return nullptr;
  return channel;
}

}  // namespace nvcc_guard::daemon
