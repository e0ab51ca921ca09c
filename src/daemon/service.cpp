#include "nvcc_guard/daemon/service.hpp"

#include "housekeeping.hpp"
#include "inheritance.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/system.hpp"

namespace nvcc_guard::daemon {
namespace {

std::string refusal(std::string_view reason) { return frame(Kind::Refused, reason); }

}  // namespace

Service::Service(cache::Layout layout)
    : layout_(std::move(layout)),
      shared_(cache::BlobStore(layout_.blobs())),
      started_ms_(base::monotonic_ms()),
      last_request_ms_(started_ms_),
      // Short-lived daemons would otherwise sweep the same few folders.
      tidyings_(static_cast<unsigned>(started_ms_)) {}

bool Service::Client::awake() const { return base::monotonic_ms() - heard_ms < kSilenceLimitMs; }

std::int64_t Service::idle_ms() const {
  return clients_.empty() ? base::monotonic_ms() - last_request_ms_ : 0;
}

std::optional<std::string> Service::handle(ClientId client, const Header& header,
                                           std::string_view body) {
  auto& state = clients_[client];
  state.heard_ms = last_request_ms_ = base::monotonic_ms();
  if (header.version != kProtocolVersion && header.kind != Kind::Status &&
      header.kind != Kind::Stop) {
    return refusal("the daemon speaks another version of the protocol");
  }
  for (bool retried = false;; retried = true) {
    try {
      return dispatch(state, header.kind, body);
    } catch (const cache::IndexError& error) {
      recover(error);
      if (error.corrupt() && !retried) continue;
      return header.kind == Kind::Report ? std::nullopt : std::optional(refusal(error.what()));
    }
  }
}

template <class Request>
std::optional<std::string> Service::answer(Client& client, std::string_view body) {
  const auto request = base::decode<Request>(body);
  if (!request) return refusal("the request is malformed");
  if constexpr (std::is_void_v<decltype(serve(client, *request))>) {
    serve(client, *request);
    return std::nullopt;
  } else {
    return frame(Request::kKind, base::encode(serve(client, *request)));
  }
}

std::optional<std::string> Service::dispatch(Client& client, Kind kind, std::string_view body) {
  switch (kind) {
    case Kind::Status:
      return answer<AskStatus>(client, body);
    case Kind::Stop:
      return answer<Stop>(client, body);
    case Kind::Lookup:
      return answer<Lookup>(client, body);
    case Kind::Store:
      return answer<Store>(client, body);
    case Kind::Fetch:
      return answer<Fetch>(client, body);
    case Kind::Flush:
      return answer<Flush>(client, body);
    case Kind::Release:
      return answer<Release>(client, body);
    case Kind::FileDigest:
      return answer<FileDigest>(client, body);
    case Kind::Sources:
      return answer<Sources>(client, body);
    case Kind::Lanes:
      return answer<Lanes>(client, body);
    case Kind::Report:
      return answer<SendReport>(client, body);
    case Kind::Stats:
      return answer<AskStats>(client, body);
    case Kind::History:
      return answer<AskHistory>(client, body);
    case Kind::HistoryPage:
      return answer<AskHistoryPage>(client, body);
    case Kind::Clear:
      return answer<Clear>(client, body);
    case Kind::Refused:
      break;
  }
  return refusal("the request is of an unknown kind");
}

DaemonStatus Service::serve(Client& /*client*/, const AskStatus& /*request*/) const {
  return {base::own_process_id(), NVCC_GUARD_VERSION, kProtocolVersion,
          base::monotonic_ms() - started_ms_, static_cast<std::int64_t>(clients_.size()) - 1};
}

Done Service::serve(Client& /*client*/, const Stop& /*request*/) {
  stop_requested_ = true;
  return {};
}

Found Service::serve(Client& client, const Lookup& request) {
  Found found{index().find(request.key)};
  if (layout_.is_split()) inherit_blobs(layout_, found.entries);
  found.busy = base::any_of(clients_, [&](const auto& other) {
    return &other.second != &client && other.second.awake() &&
           other.second.claims.contains(request.key);
  });
  if (request.claim && !found.busy) client.claims.insert(request.key);
  return found;
}

Done Service::serve(Client& /*client*/, const Store& request) {
  max_bytes_ = request.max_bytes;
  index().store(request.entry);
  index().evict(request.max_bytes);
  if (auto* shared = request.also_to ? shared_.find(*request.also_to) : nullptr)
    shared->upload(request.entry);
  return {};
}

remote::Answer Service::serve(Client& /*client*/, const Fetch& request) {
  auto* shared = shared_.find(request.from);
  return shared == nullptr ? remote::Answer{} : shared->fetch(request.want, request.ticket);
}

remote::Backlog Service::serve(Client& /*client*/, const Flush& /*request*/) {
  return shared_.flush();
}

void Service::finish_uploads() {
  auto backlog = shared_.flush();
  for (; backlog.waiting > 0 && backlog.fault.empty(); backlog = shared_.flush()) base::sleep_ms(5);
  if (backlog.waiting > 0) {
    base::print(base::Stream::Errors, base::format("nvcc-guardd: {} results were not shared: {}\n",
                                                   backlog.waiting, backlog.fault));
  }
  try {
    if (index_) record_shared_counts();
  } catch (const cache::IndexError& error) {
    recover(error);
  }
}

void Service::record_shared_counts() {
  if (auto counts = shared_.take_counts(); !counts.empty()) index().record({{}, counts, {}});
}

Done Service::serve(Client& client, const Release& request) {
  client.claims.erase(request.key);
  return {};
}

cache::KnownFile Service::serve(Client& /*client*/, const FileDigest& request) {
  auto file = request.file;
  index().remember(file);
  if (!file.digest) file.digest = index().digest_of(file);
  return file;
}

Sources::Reply Service::serve(Client& /*client*/, const Sources& request) {
  constexpr std::size_t kMostSourceBytes = std::size_t{32} * 1024 * 1024;
  constexpr std::size_t kNodeBytes = 100;
  if (source_bytes_ > kMostSourceBytes) {
    sources_.clear();
    source_bytes_ = 0;
  }
  for (const auto& source : request.learnt)
    source_bytes_ += kNodeBytes + (sources_[source.stamp] = base::encode(source)).size();
  Sources::Reply reply;
  std::size_t reply_bytes = 0;
  for (const auto stamp : request.wanted) {
    const auto found = sources_.find(stamp);
    if (found == sources_.end() || (reply_bytes += found->second.size()) > kMostBodyBytes / 2)
      continue;
    reply.push_back(base::decode<cache::KnownSource>(found->second).value());
  }
  return reply;
}

Done Service::serve(Client& client, const Lanes& request) const {
  constexpr int kMostLanes = 4096;
  client.lanes = std::clamp(request.running, 0, kMostLanes);
  int running = 0;
  for (const auto& [id, other] : clients_) running += other.awake() ? other.lanes : 0;
  const bool granted = running < request.one_more_below;
  if (granted) ++client.lanes;
  return {granted};
}

void Service::serve(Client& /*client*/, const SendReport& request) {
  index().record(request.report);
}

cache::Stats Service::serve(Client& /*client*/, const AskStats& request) {
  read_spool(layout_, index());
  record_shared_counts();
  if (request.zero) index().zero_counters();
  return index().stats();
}

AskHistory::Reply Service::serve(Client& /*client*/, const AskHistory& request) {
  read_spool(layout_, index());
  return index().history(request.query);
}

cache::HistoryPage Service::serve(Client& /*client*/, const AskHistoryPage& request) {
  if (request.query.after_row == 0) read_spool(layout_, index());
  return index().history_page(request.query);
}

Done Service::serve(Client& /*client*/, const Clear& /*request*/) {
  index().clear();
  return {};
}

bool Service::tidy() {
  if (!index_) return false;
  try {
    if (max_bytes_ && !index_->evict(*max_bytes_)) return true;
    read_spool(layout_, *index_);
    record_shared_counts();
    sweep(layout_, *index_, tidyings_++);
  } catch (const cache::IndexError& error) {
    recover(error);
  }
  return false;
}

cache::Index& Service::index() {
  if (index_ && !base::status(layout_.index_file())) index_.reset();
  if (index_) return *index_;
  if (!base::make_private_folder(layout_.index_folder())) {
    throw cache::IndexError(
        base::format("cannot use {}: {}", layout_.index_folder(), base::last_system_error()),
        false);
  }
  index_ = std::make_unique<cache::Index>(layout_.index_file(), cache::BlobStore(layout_.blobs()));
  return *index_;
}

void Service::recover(const cache::IndexError& error) {
  if (std::exchange(last_error_, error.what()) != error.what()) {
    base::print(base::Stream::Errors, base::format("nvcc-guardd: index: {}\n", error.what()));
  }
  index_.reset();
  if (!error.corrupt()) return;
  // The last damaged index is kept, in case its history is wanted.
  const auto file = layout_.index_file();
  base::rename_file(file, file + ".corrupt");
  for (const auto* ending : {"-wal", "-shm", "-journal"}) base::remove_file(file + ending);
}

}  // namespace nvcc_guard::daemon
