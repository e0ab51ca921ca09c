// A TCP connection, with or without TLS. Debian's hiredis has no TLS, and with libcurl's, one set
// of rules for certificates holds for every kind of server.
#pragma once

#include "curl_handle.hpp"

namespace nvcc_guard::remote {

// Every call throws Fault.
class Stream {
 public:
  Stream(const std::string& host, int port, bool with_tls, const Config& config, Traffic& traffic);

  void send(std::string_view bytes);
  // At least one byte, good until the next call.
  std::string_view receive();

 private:
  void wait_for(short event);

  CurlMulti poller_ = new_multi();
  CurlHandle handle_;
  Traffic& traffic_;
  std::string buffer_ = std::string(std::size_t{64} * 1024, '\0');
};

}  // namespace nvcc_guard::remote
