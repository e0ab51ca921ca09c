// Where a shared cache is, and how to be let in.
#pragma once

#include "nvcc_guard/base/codec.hpp"

namespace nvcc_guard::remote {

struct Config {
  std::string url;
  bool read_only = false;
  std::string token{};
  std::string ca_file{};
  // Set where requests are to be signed as for S3.
  std::string s3_region{};
  std::string s3_key_id{};
  std::string s3_secret{};
  std::string s3_session{};

  NVCC_GUARD_FIELDS(url, read_only, token, ca_file, s3_region, s3_key_id, s3_secret, s3_session)
};

struct Address {
  std::string scheme;
  std::string user{};
  std::string password{};
  // An IPv6 address keeps its brackets.
  std::string host{};
  // 0 where none is given.
  int port = 0;
  // Empty, or with a slash at its start and none at its end.
  std::string path{};

  // Nothing unless it is a redis, http or https URL with no query.
  static std::optional<Address> parse(std::string_view url);
  // Without the user and the password, and so fit to be shown.
  std::string text() const;
};

}  // namespace nvcc_guard::remote
