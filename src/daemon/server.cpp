#include "nvcc_guard/daemon/server.hpp"

#include "transport.hpp"

#include <boost/asio/read.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>

#include "inheritance.hpp"
#include "nvcc_guard/base/disks.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/cache/ownership.hpp"
#include "nvcc_guard/daemon/service.hpp"

namespace nvcc_guard::daemon {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;
using std::chrono::milliseconds;

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Socket socket, ClientId id, Service& service, asio::io_context& context)
      : socket_(std::move(socket)), id_(id), service_(service), context_(context) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { service_.disconnect(id_); }

  void read_header() {
    buffer_.resize(kHeaderSize);
    asio::async_read(socket_, asio::buffer(buffer_), then(&Connection::read_body));
  }

 private:
  // An error, or a step that starts nothing more, drops the last owner and closes the socket.
  std::function<void(error_code, std::size_t)> then(void (Connection::*next)()) {
    return [self = shared_from_this(), next](error_code error, std::size_t /*size*/) {
      if (!error) (*self.*next)();
    };
  }

  void read_body() {
    const auto header = parse_header(buffer_);
    if (!header) return;
    header_ = *header;
    buffer_.resize(header_.body_size);
    asio::async_read(socket_, asio::buffer(buffer_), then(&Connection::answer));
  }

  void answer() {
    auto reply = service_.handle(id_, header_, buffer_);
    if (!reply) return read_header();
    buffer_ = std::move(*reply);
    asio::async_write(socket_, asio::buffer(buffer_), then(&Connection::answered));
  }

  void answered() { service_.stop_requested() ? context_.stop() : read_header(); }

  Socket socket_;
  ClientId id_;
  Service& service_;
  asio::io_context& context_;
  Header header_;
  std::string buffer_;
};

// One thread does everything: no request takes long, and nothing needs a lock.
class Server {
 public:
  Server(const cache::Layout& layout, std::int64_t idle_limit_ms)
      : service_(layout),
        address_(layout),
        acceptor_(listen(context_, address_)),
        socket_file_(base::link_status(address_.path())),
        idle_limit_ms_(idle_limit_ms) {}
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() {
    if (still_reachable()) base::remove_tree(address_.path());
  }

  void run() {
    signals_.async_wait([this](error_code /*error*/, int /*signal*/) { context_.stop(); });
    accept();
    tick(kTick);
    context_.run();
    acceptor_.close();
    service_.finish_uploads();
  }

 private:
  static constexpr milliseconds kTick{500};

  void accept() {
    acceptor_.async_accept([this](error_code error, Socket socket) {
      // Out of descriptors, most likely. Some connection will end.
      if (error) base::sleep_ms(5);
      if (!error && peer_is_same_user(socket)) {
        std::make_shared<Connection>(std::move(socket), ++last_id_, service_, context_)
            ->read_header();
      }
      accept();
    });
  }

  // It differs after an upgrade or a removal.
  static std::uint64_t stamp_of_program() {
    return base::status(base::own_program()).value_or(base::FileStatus{}).stamp();
  }

  bool still_reachable() const {
    const auto file = base::link_status(address_.path());
    return file && socket_file_ && file->same_file(*socket_file_);
  }

  void tick(milliseconds delay) {
    timer_.expires_after(delay);
    timer_.async_wait([this](error_code /*error*/) {
      const bool idle = idle_limit_ms_ > 0 && service_.idle_ms() > idle_limit_ms_;
      const bool outdated = service_.idle_ms() > 0 && stamp_of_program() != program_stamp_;
      if (idle || outdated || service_.stop_requested() || !still_reachable())
        return context_.stop();
      tick(service_.tidy() ? milliseconds(1) : kTick);
    });
  }

  // Before the context, whose handlers own the connections.
  Service service_;
  asio::io_context context_{1};
  Address address_;
  Acceptor acceptor_;
  std::optional<base::FileStatus> socket_file_;
  asio::signal_set signals_{context_, SIGINT, SIGTERM};
  asio::steady_timer timer_{context_};
  std::int64_t idle_limit_ms_;
  ClientId last_id_ = 0;
  std::uint64_t program_stamp_ = stamp_of_program();
};

}  // namespace

void serve(const cache::Layout& layout, std::int64_t idle_limit_ms) {
  const auto cannot = [&](const std::string& reason) {
    return base::Error(base::format("cannot listen in {}: {}", layout.run(), reason));
  };
  if (!cache::mark_as_ours(layout) || !base::make_private_folder(layout.run()))
    throw cannot(base::last_system_error());
  const base::FileLock lock(layout.daemon_lock());
  if (!lock.usable()) throw cannot(base::last_system_error());
  if (!lock.try_lock()) return;
  base::remove_file(layout.daemon_stalled());
  base::write_file(layout.daemon_host(), base::host_name());
  if (layout.is_split()) inherit_index(layout);
  try {
    Server(layout, idle_limit_ms).run();
  } catch (const boost::system::system_error& error) {
    throw cannot(error.code().message());
  }
}

}  // namespace nvcc_guard::daemon
