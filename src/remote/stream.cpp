#include "stream.hpp"

#include "nvcc_guard/base/format.hpp"

namespace nvcc_guard::remote {

Stream::Stream(const std::string& host, int port, bool with_tls, const Config& config,
               Traffic& traffic)
    : handle_(base::format("{}://{}:{}", with_tls ? "https" : "http", host, port), config),
      traffic_(traffic) {
  handle_.set(CURLOPT_CONNECT_ONLY, 1L);
  // Or it would offer to speak HTTP.
  handle_.set(CURLOPT_SSL_ENABLE_ALPN, 0L);
  handle_.check(curl_easy_perform(handle_.get()));
}

void Stream::send(std::string_view bytes) {
  while (!bytes.empty()) {
    std::size_t count = 0;
    const auto code = curl_easy_send(handle_.get(), bytes.data(), bytes.size(), &count);
    code == CURLE_AGAIN ? wait_for(CURL_WAIT_POLLOUT) : handle_.check(code);
    bytes.remove_prefix(count);
    traffic_ += count;
  }
}

std::string_view Stream::receive() {
  while (true) {
    std::size_t count = 0;
    const auto code = curl_easy_recv(handle_.get(), buffer_.data(), buffer_.size(), &count);
    if (code == CURLE_AGAIN) {
      wait_for(CURL_WAIT_POLLIN);
      continue;
    }
    handle_.check(code);
    if (count == 0) throw Fault(Cause::Address, "it closed the connection");
    traffic_ += count;
    return {buffer_.data(), count};
  }
}

void Stream::wait_for(short event) {
  curl_waitfd socket{handle_.info<curl_socket_t>(CURLINFO_ACTIVESOCKET), event, 0};
  int ready = 0;
  curl_multi_poll(poller_.get(), &socket, 1, 1000 * kStallSeconds, &ready);
  if (ready == 0) throw Fault(Cause::Address, "it does not answer");
}

}  // namespace nvcc_guard::remote
