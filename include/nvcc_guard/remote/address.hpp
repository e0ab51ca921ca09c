// Where a shared cache is, and how to be let in.
#pragma once

#include "nvcc_guard/base/codec.hpp"
#include "nvcc_guard/base/environment.hpp"

namespace nvcc_guard::remote {

enum class Naming { Flat, Bazel };

// It comes with every request, since the daemon's own variables are those of some earlier build.
struct Config {
  std::string url;
  bool read_only = false;
  std::string token{};
  std::string ca_file{};
  Naming naming = Naming::Flat;
  // For a folder. 0 is no limit.
  std::int64_t max_bytes = 0;
  // No setting names it: it is the folder through which machines with one home folder share.
  bool implied = false;
  std::string proxy{};
  std::string no_proxy{};
  // Set where requests are to be signed as for S3.
  std::string s3_region{};
  std::string s3_key_id{};
  std::string s3_secret{};
  std::string s3_session{};
  // Why there are no keys.
  std::string s3_lack{};

  NVCC_GUARD_FIELDS(url, read_only, token, ca_file, naming, max_bytes, implied, proxy, no_proxy,
                    s3_region, s3_key_id, s3_secret, s3_session, s3_lack)
};

// Adds the proxy and S3's keys, from where curl and the AWS tools take them.
void complete_from(const base::Environment& environment, Config& config);

struct Address {
  std::string scheme;
  std::string user{};
  std::string password{};
  // An IPv6 address keeps its brackets.
  std::string host{};
  // 0 where none is given.
  int port = 0;
  // Empty, or with a slash at its start and none at its end. A folder's is as the system spells it.
  std::string path{};

  // Nothing unless it is a redis, rediss, http, https or file URL with no query. The token is the
  // password where the URL has none.
  static std::optional<Address> parse(std::string_view url, std::string_view token = "");
  bool is_redis() const { return scheme == "redis" || scheme == "rediss"; }
  bool is_folder() const { return scheme == "file"; }
  // Without the user and the password, and so fit to be shown.
  std::string text() const;
};

std::string url_of_folder(std::string_view path);
// Escapes all but slashes and what RFC 3986 leaves unreserved, and nothing twice.
std::string canonical_path(std::string_view path);

}  // namespace nvcc_guard::remote
