// A named pipe that only its user can open.
#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/windows/overlapped_ptr.hpp>
#include <boost/asio/windows/stream_handle.hpp>

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/system_windows.hpp"
#include "nvcc_guard/cache/layout.hpp"

namespace nvcc_guard::daemon {

using Socket = boost::asio::windows::stream_handle;

inline boost::system::error_code last_pipe_error() {
  return {static_cast<int>(::GetLastError()), boost::system::system_category()};
}

class Address {
 public:
  explicit Address(const cache::Layout& layout)
      : path_(base::join_path(layout.run(), "daemon.pipe")) {
    const auto folder = base::real_path(layout.run()).value_or(layout.run());
    name_ = R"(\\.\pipe\nvcc-guard-)" +
            base::Hasher().add(base::user_sid()).add(base::lower(folder)).finish().hex();
  }

  // A file that holds the name. The daemon ends when it is gone.
  const std::string& path() const { return path_; }
  const std::string& name() const { return name_; }

 private:
  std::string path_;
  std::string name_;
};

class Acceptor {
 public:
  Acceptor(boost::asio::io_context& context, const Address& address)
      : context_(context), name_(base::widen(address.name())), next_(context) {
    // Or another user might have made the pipe first.
    if (!open_next(FILE_FLAG_FIRST_PIPE_INSTANCE) ||
        !base::write_file(address.path(), address.name()))
      throw boost::system::system_error(last_pipe_error());
  }

  template <class Handler>
  void async_accept(Handler handler) {
    if (!next_.is_open()) open_next(0);
    boost::asio::windows::overlapped_ptr pending(
        context_, [this, handler](boost::system::error_code error, std::size_t /*size*/) {
          Socket connected(std::move(next_));
          // At once, so that the name never ceases to exist.
          open_next(0);
          handler(error, std::move(connected));
        });
    const bool done = ::ConnectNamedPipe(next_.native_handle(), pending.get()) != FALSE;
    const auto error = last_pipe_error();
    if (done || error.value() == ERROR_IO_PENDING) {
      pending.release();
    } else {
      pending.complete(error.value() == ERROR_PIPE_CONNECTED ? boost::system::error_code() : error,
                       0);
    }
  }

  void close() { next_.close(); }

 private:
  bool open_next(DWORD flags) {
    constexpr DWORD kBufferBytes = 64 * 1024;
    HANDLE pipe =
        ::CreateNamedPipeW(name_.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | flags,
                           PIPE_REJECT_REMOTE_CLIENTS, PIPE_UNLIMITED_INSTANCES, kBufferBytes,
                           kBufferBytes, 0, base::only_for_user());
    if (pipe != INVALID_HANDLE_VALUE) next_ = Socket(context_, pipe);
    return pipe != INVALID_HANDLE_VALUE;
  }

  boost::asio::io_context& context_;
  std::wstring name_;
  Socket next_;
};

inline Acceptor listen(boost::asio::io_context& context, const Address& address) {
  return {context, address};
}

inline boost::system::error_code connect(Socket& socket, const Address& address) {
  const auto name = base::widen(address.name());
  for (int tries = 1;; ++tries) {
    // The server may learn who we are, but not act as us.
    HANDLE pipe = ::CreateFileW(
        name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING,
        FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION, nullptr);
    auto error = last_pipe_error();
    if (pipe != INVALID_HANDLE_VALUE) {
      socket.assign(pipe, error);
      return error;
    }
    if (error.value() != ERROR_PIPE_BUSY || tries == 4) return error;
    ::WaitNamedPipeW(name.c_str(), 5);
  }
}

// The system keeps other users from the daemon. This keeps a wrapper from another user's pipe.
inline bool peer_is_same_user(Socket& socket) { return base::user_owns(socket.native_handle()); }

}  // namespace nvcc_guard::daemon
