// What wrappers and the daemon say to each other.
//
// A frame is a 12-byte header and a body in the form of base/codec.hpp. The header, and the
// Status and Stop messages, are the same in every version, so that any wrapper can recognise any
// daemon and a newer one can replace it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "nvcc_guard/cache/index.hpp"
#include "nvcc_guard/cache/source_scan.hpp"
#include "nvcc_guard/remote/shared_cache.hpp"

namespace nvcc_guard::daemon {

constexpr std::uint16_t kProtocolVersion = 2;
constexpr std::size_t kHeaderSize = 12;
constexpr std::size_t kMostBodyBytes = std::size_t{4} * 1024 * 1024;
// A report that could not be sent is left in the spool folder, in a file with its format's ending.
constexpr std::string_view kSpoolEnding = ".report1";

enum class Kind : std::uint16_t {
  Status = 1,
  Stop = 2,
  // The reply to a request that was not carried out. Its body is the reason.
  Refused = 3,
  Lookup = 10,
  Store = 11,
  Release = 12,
  FileDigest = 13,
  Lanes = 14,
  Report = 15,
  Stats = 16,
  Clear = 17,
  Sources = 18,
  History = 19,
  HistoryPage = 30,
  Fetch = 20,
  Flush = 21,
};

struct Header {
  std::uint16_t version = kProtocolVersion;
  Kind kind = Kind::Status;
  std::size_t body_size = 0;
};

std::string frame(Kind kind, std::string_view body, std::uint16_t version = kProtocolVersion);
// Nothing if the bytes are no header of ours, or the body would be too large.
std::optional<Header> parse_header(std::string_view bytes);

// Each request names its kind and its reply.

struct Done {
  bool ok = true;
  NVCC_GUARD_FIELDS(ok)
};

struct DaemonStatus {
  int process_id = 0;
  std::string release;
  int protocol = kProtocolVersion;
  std::int64_t uptime_ms = 0;
  std::int64_t clients = 0;
  NVCC_GUARD_FIELDS(process_id, release, protocol, uptime_ms, clients)
};

struct AskStatus : Done {
  static constexpr Kind kKind = Kind::Status;
  using Reply = DaemonStatus;
};

struct Stop : Done {
  static constexpr Kind kKind = Kind::Stop;
  using Reply = Done;
};

struct Found {
  std::vector<cache::Entry> entries;
  // Another wrapper is doing this work now.
  bool busy = false;
  NVCC_GUARD_FIELDS(entries, busy)
};

struct Lookup {
  static constexpr Kind kKind = Kind::Lookup;
  using Reply = Found;
  base::Digest key;
  // Unless it is busy, the work becomes ours until we release it or fall silent.
  bool claim = false;
  NVCC_GUARD_FIELDS(key, claim)
};

struct Store {
  static constexpr Kind kKind = Kind::Store;
  using Reply = Done;
  cache::Entry entry;
  std::int64_t max_bytes = 0;
  // A shared cache to send it on to.
  std::optional<remote::Config> also_to{};
  NVCC_GUARD_FIELDS(entry, max_bytes, also_to)
};

// The daemon answers at once, so the wrapper asks again, with the ticket, until it is done.
struct Fetch {
  static constexpr Kind kKind = Kind::Fetch;
  using Reply = remote::Answer;
  remote::Config from;
  remote::Want want;
  std::uint64_t ticket = 0;
  NVCC_GUARD_FIELDS(from, want, ticket)
};

struct Flush : Done {
  static constexpr Kind kKind = Kind::Flush;
  using Reply = remote::Backlog;
};

struct Release {
  static constexpr Kind kKind = Kind::Release;
  using Reply = Done;
  base::Digest key;
  NVCC_GUARD_FIELDS(key)
};

// With a digest, tells it; without, asks for it.
struct FileDigest {
  static constexpr Kind kKind = Kind::FileDigest;
  using Reply = cache::KnownFile;
  cache::KnownFile file;
  NVCC_GUARD_FIELDS(file)
};

// Tells what was learnt of some sources, and asks about others by their stamps. The files of a
// project read mostly the same headers.
struct Sources {
  static constexpr Kind kKind = Kind::Sources;
  using Reply = std::vector<cache::KnownSource>;
  std::vector<cache::KnownSource> learnt;
  std::vector<std::uint64_t> wanted;
  NVCC_GUARD_FIELDS(learnt, wanted)
};

// Says how many steps the wrapper runs, and that it is alive. The reply grants one more, or not.
struct Lanes {
  static constexpr Kind kKind = Kind::Lanes;
  using Reply = Done;
  int running = 0;
  // Asks for one more, if fewer than this many run on the whole machine.
  int one_more_below = 0;
  NVCC_GUARD_FIELDS(running, one_more_below)
};

// The only request with no reply, so that a hit waits for the daemon just once.
struct SendReport {
  static constexpr Kind kKind = Kind::Report;
  cache::Report report;
  NVCC_GUARD_FIELDS(report)
};

struct AskStats {
  static constexpr Kind kKind = Kind::Stats;
  using Reply = cache::Stats;
  // Zeroes the counters first.
  bool zero = false;
  NVCC_GUARD_FIELDS(zero)
};

// The compiles of one source, the oldest first.
struct AskHistory {
  static constexpr Kind kKind = Kind::History;
  using Reply = std::vector<cache::Compile>;
  cache::SourceQuery query;
  NVCC_GUARD_FIELDS(query)
};

struct AskHistoryPage {
  static constexpr Kind kKind = Kind::HistoryPage;
  using Reply = cache::HistoryPage;
  cache::HistoryQuery query;
  NVCC_GUARD_FIELDS(query)
};

// Empties the index. Whoever asks deletes the blobs, which takes long.
struct Clear : Done {
  static constexpr Kind kKind = Kind::Clear;
  using Reply = Done;
};

}  // namespace nvcc_guard::daemon
