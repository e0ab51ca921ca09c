// A Unix socket in the state folder, which only its owner can reach.
#pragma once

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>

#include "nvcc_guard/cache/layout.hpp"

namespace nvcc_guard::daemon {

using Socket = boost::asio::local::stream_protocol::socket;
using Acceptor = boost::asio::local::stream_protocol::acceptor;

class Address {
 public:
  explicit Address(const cache::Layout& layout) : path_(base::join_path(layout.run(), kName)) {
    // A socket's path is limited to about 100 bytes.
    if (path_.size() >= sizeof(sockaddr_un::sun_path)) folder_.emplace(layout.run());
  }

  const std::string& path() const { return path_; }
  Acceptor::endpoint_type endpoint() const { return folder_ ? folder_->short_path(kName) : path_; }

 private:
  static constexpr std::string_view kName = "daemon.sock";

  std::string path_;
  std::optional<base::OpenFolder> folder_;
};

// The caller holds the daemon's lock, so a socket that is there is a dead daemon's.
inline Acceptor listen(boost::asio::io_context& context, const Address& address) {
  ::unlink(address.path().c_str());
  return {context, address.endpoint()};
}

inline boost::system::error_code connect(Socket& socket, const Address& address) {
  // Non-blocking from the start: a frozen daemon's backlog fills up.
  const int handle = ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  const auto endpoint = address.endpoint();
  boost::system::error_code error;
  if (handle >= 0 &&
      ::connect(handle, endpoint.data(), static_cast<socklen_t>(endpoint.size())) == 0) {
    socket.assign(endpoint.protocol(), handle, error);
  } else {
    error.assign(errno, boost::system::system_category());
  }
  if (error && handle >= 0) ::close(handle);
  return error;
}

inline bool peer_is_same_user(Socket& socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return ::getsockopt(socket.native_handle(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == ::geteuid();
}

}  // namespace nvcc_guard::daemon
