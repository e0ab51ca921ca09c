#include "nvcc_guard/daemon/client.hpp"

#include <atomic>

#include "channel.hpp"
#include "nvcc_guard/base/disks.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/process.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/cache/ownership.hpp"

namespace nvcc_guard::daemon {
namespace {

// Names repeat, which bounds the spool where no daemon ever runs. A program that calls NVRTC
// reports many times, and from several threads.
std::string spool_file(const std::string& spool) {
  constexpr unsigned kMostSpooled = 4096;
  constexpr unsigned kStride = 61;  // Past the ids of the processes that began beside this one.
  constexpr int kTries = 16;
  static std::atomic<unsigned> next = static_cast<unsigned>(base::own_process_id());
  std::string path;
  for (int tries = 0; tries < kTries; ++tries) {
    const auto number = next.fetch_add(kStride) % kMostSpooled;
    path = base::join_path(spool, base::format("{}{}", number, kSpoolEnding));
    if (!base::status(path)) break;
  }
  return path;
}

// Once one wrapper has waited in vain, the rest of the build only knocks.
constexpr std::int64_t kSuspectTimeoutMs = 30;
constexpr std::int64_t kSuspicionLastsNs = 300'000'000'000;

bool lately_stalled(const cache::Layout& layout) {
  const auto marker = base::status(layout.daemon_stalled());
  return marker && base::now_ns() - marker->modified_ns < kSuspicionLastsNs;
}

// Where the root is shared by a file system that we do not know for a network's.
std::string other_machine(const cache::Layout& layout) {
  auto host = base::read_file(layout.daemon_host()).value_or("");
  return host == base::host_name() || wait_for_exit(layout, 0) ? "" : host;
}

}  // namespace

Client::Client(cache::Layout layout, base::Environment environment, Start start,
               std::int64_t timeout_ms)
    : layout_(std::move(layout)),
      environment_(std::move(environment)),
      start_(start),
      timeout_ms_(timeout_ms) {}

Client::~Client() = default;

std::string Client::fault() const {
  const std::lock_guard lock(mutex_);
  return fault_;
}

bool Client::given_up() const {
  const std::lock_guard lock(mutex_);
  return given_up_;
}

bool Client::held_elsewhere() const {
  const std::lock_guard lock(mutex_);
  return held_elsewhere_;
}

void Client::give_up(std::string reason) {
  fault_ = std::move(reason);
  given_up_ = true;
  channel_.reset();
}

void Client::send(const SendReport& report) {
  const std::lock_guard lock(mutex_);
  const auto body = base::encode(report);
  if (body.size() > kMostBodyBytes) return;
  if (channel_ && channel_->send(frame(SendReport::kKind, body), kSuspectTimeoutMs)) return;
  if (base::make_private_folder(layout_.spool()))
    base::replace_file(spool_file(layout_.spool()), body);
}

std::optional<std::string> Client::exchange(Kind kind, const std::string& body) {
  const std::lock_guard lock(mutex_);
  if (body.size() > kMostBodyBytes) return std::nullopt;
  auto reply = round_trip(kind, body);
  const auto is_foreign = [&] {
    return reply && reply->header.kind == Kind::Refused &&
           reply->header.version != kProtocolVersion;
  };
  if (is_foreign() && reply->header.version < kProtocolVersion && replace_older_daemon()) {
    reply = round_trip(kind, body);
  }
  if (is_foreign()) give_up("it is from another release of nvcc-guard");
  if (!reply || given_up_) return std::nullopt;
  if (reply->header.kind == kind) return std::move(reply->body);
  give_up(reply->body);
  return std::nullopt;
}

std::optional<Frame> Client::round_trip(Kind kind, const std::string& body) {
  if (!ensure_connected()) return std::nullopt;
  const auto timeout = suspect_ ? kSuspectTimeoutMs : timeout_ms_;
  auto reply =
      channel_->send(frame(kind, body), timeout) ? channel_->receive(timeout) : std::nullopt;
  if (reply && std::exchange(suspect_, false)) base::remove_file(layout_.daemon_stalled());
  if (reply) return reply;
  if (channel_->timed_out() && !suspect_) base::write_file(layout_.daemon_stalled(), "");
  give_up("it does not answer");
  return std::nullopt;
}

bool Client::ensure_connected() {
  if (given_up_) return false;
  if (channel_) return true;
  suspect_ = timeout_ms_ <= kCompileTimeoutMs && lately_stalled(layout_);
  channel_ = Channel::open(layout_);
  if (!channel_ && start_ == Start::Never) give_up("it is not running");
  return channel_ || (!given_up_ && start_daemon());
}

bool Client::start_daemon() {
  const auto program =
      base::join_path(base::folder_of(base::own_program()), base::program_name("nvcc-guardd"));
  if (!cache::mark_as_ours(layout_) || !base::make_private_folder(layout_.run())) {
    give_up(base::format("cannot use {}: {}", layout_.run(), base::last_system_error()));
    return false;
  }
  // Of many wrappers that find no daemon, one starts it and the rest wait.
  const base::FileLock starting(base::join_path(layout_.run(), "start.lock"));
  const auto begun = base::monotonic_ms();
  std::optional<std::int64_t> started;
  while (starting.usable() &&
         base::monotonic_ms() - begun < std::min(timeout_ms_, 3 * kCompileTimeoutMs)) {
    const bool may_start = !started && starting.try_lock();
    if ((channel_ = Channel::open(layout_))) {
      if (started && std::exchange(suspect_, false)) base::remove_file(layout_.daemon_stalled());
      return true;
    }
    // One that is on its way out still holds its lock.
    if (may_start && wait_for_exit(layout_, 0)) {
      try {
        base::start_detached({{program, "--dir", layout_.root},
                              environment_,
                              std::string(base::kNullDevice),
                              layout_.daemon_log()});
      } catch (const base::Error& error) {
        give_up(error.what());
        return false;
      }
      started = base::monotonic_ms();
    }
    if (suspect_ && base::monotonic_ms() - begun > kSuspectTimeoutMs) break;
    base::sleep_ms(2);
  }
  if (!suspect_) base::write_file(layout_.daemon_stalled(), "");
  if (const auto host = other_machine(layout_); !host.empty()) {
    held_elsewhere_ = true;
    give_up(base::format(
        "the daemon of {} runs on {}; set dir to a folder on this machine, and share results "
        "with remote = \"file:///a/shared/folder\"",
        layout_.root, host));
    return false;
  }
  give_up(starting.usable() ? "it did not start; see " + layout_.daemon_log()
                            : "cannot write in " + layout_.run());
  return false;
}

bool Client::replace_older_daemon() {
  if (start_ == Start::Never || !round_trip(Kind::Stop, base::encode(Stop{}))) return false;
  channel_.reset();
  wait_for_exit(layout_, kCompileTimeoutMs / 2);
  return true;
}

bool wait_for_exit(const cache::Layout& layout, std::int64_t timeout_ms) {
  const base::FileLock lock(layout.daemon_lock());
  const auto deadline = base::monotonic_ms() + timeout_ms;
  while (lock.usable() && !lock.try_lock()) {
    if (base::monotonic_ms() >= deadline) return false;
    base::sleep_ms(2);
  }
  return true;
}

}  // namespace nvcc_guard::daemon
