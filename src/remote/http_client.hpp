// Requests to one HTTP server, made side by side, and made again while it is busy.
#pragma once

#include <random>

#include "curl_handle.hpp"

namespace nvcc_guard::remote {

struct HttpRequest {
  std::string_view method;
  std::string name;
  std::string_view body{};
};

struct HttpReply {
  long status = 0;
  std::string body{};
  std::int64_t retry_after_ms = 0;

  // The server asks for another try.
  bool is_transient() const;
  // S3 names the cause in the body.
  std::string error_code() const;
};

// Redirects are not followed, so credentials go to no other host.
class HttpClient {
 public:
  HttpClient(const Address& address, Config config, Traffic& traffic);

  // No new try begins after `budget_ms`.
  std::vector<HttpReply> perform(const std::vector<HttpRequest>& requests, std::int64_t budget_ms);
  bool is_anonymous() const { return user_.empty() && config_.token.empty(); }
  const Config& config() const { return config_; }

 private:
  class Transfer;

  void try_once(const std::vector<HttpRequest>& requests, const std::vector<std::size_t>& chosen,
                std::vector<HttpReply>& replies);
  void authorize(Transfer& transfer) const;

  Config config_;
  std::string folder_url_;
  std::string user_;
  std::string password_;
  Traffic& traffic_;
  // The reply that asked for a longer pause than we could wait. It stands for all until that ends.
  HttpReply turned_away_;
  std::int64_t quiet_until_ms_ = 0;
  // It holds the connections.
  CurlMulti multi_ = new_multi();
  std::minstd_rand random_{std::random_device{}()};
};

}  // namespace nvcc_guard::remote
