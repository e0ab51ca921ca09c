// What the daemon does, apart from how requests reach it. It runs no compiler: it keeps the index,
// says who is doing which work, and shares out the cores.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "nvcc_guard/cache/layout.hpp"
#include "nvcc_guard/daemon/protocol.hpp"
#include "nvcc_guard/daemon/shared_caches.hpp"

namespace nvcc_guard::daemon {

// A wrapper that has been silent for this long is taken to be frozen.
constexpr std::int64_t kSilenceLimitMs = 1200;

using ClientId = std::uint64_t;

class Service {
 public:
  explicit Service(cache::Layout layout);

  // Returns the frame to send back, if any. It accepts any bytes.
  std::optional<std::string> handle(ClientId client, const Header& header, std::string_view body);
  void disconnect(ClientId client) { clients_.erase(client); }
  // Does a little housekeeping. Returns whether more is pressing.
  bool tidy();

  // Before the daemon ends.
  void finish_uploads();

  bool stop_requested() const { return stop_requested_; }
  std::int64_t idle_ms() const;

 private:
  struct Client {
    std::int64_t heard_ms = 0;
    int lanes = 0;
    std::set<base::Digest> claims;

    bool awake() const;
  };

  template <class Request>
  std::optional<std::string> answer(Client& client, std::string_view body);
  std::optional<std::string> dispatch(Client& client, Kind kind, std::string_view body);

  DaemonStatus serve(Client& client, const AskStatus& request) const;
  Done serve(Client& client, const Stop& request);
  Found serve(Client& client, const Lookup& request);
  Done serve(Client& client, const Store& request);
  remote::Answer serve(Client& client, const Fetch& request);
  remote::Backlog serve(Client& client, const Flush& request);
  static Done serve(Client& client, const Release& request);
  cache::KnownFile serve(Client& client, const FileDigest& request);
  Sources::Reply serve(Client& client, const Sources& request);
  Done serve(Client& client, const Lanes& request) const;
  void serve(Client& client, const SendReport& request);
  cache::Stats serve(Client& client, const AskStats& request);
  AskHistory::Reply serve(Client& client, const AskHistory& request);
  cache::HistoryPage serve(Client& client, const AskHistoryPage& request);
  Done serve(Client& client, const Clear& request);

  cache::Index& index();
  void record_shared_counts();
  void recover(const cache::IndexError& error);

  cache::Layout layout_;
  std::unique_ptr<cache::Index> index_;
  SharedCaches shared_;
  std::map<ClientId, Client> clients_;
  // By stamp, and encoded, which bounds their size.
  std::map<std::uint64_t, std::string> sources_;
  std::size_t source_bytes_ = 0;
  std::int64_t started_ms_;
  std::int64_t last_request_ms_;
  std::optional<std::int64_t> max_bytes_;
  unsigned tidyings_;
  std::string last_error_;
  bool stop_requested_ = false;
};

}  // namespace nvcc_guard::daemon
