#include "curl_handle.hpp"

namespace nvcc_guard::remote {

CurlMulti new_multi() {
  static const auto kStarted = curl_global_init(CURL_GLOBAL_DEFAULT);
  CurlMulti multi(kStarted == CURLE_OK ? curl_multi_init() : nullptr, curl_multi_cleanup);
  if (!multi) throw Fault(Cause::Server, "libcurl did not start");
  return multi;
}

CurlHandle::CurlHandle(const std::string& url, const Config& config)
    : has_proxy_(!config.proxy.empty()) {
  if (!easy_) throw Fault(Cause::Server, "libcurl did not start");
  set(CURLOPT_ERRORBUFFER, error_.data());
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, long{kStallSeconds});
  // Even when empty, or libcurl would read the daemon's own variables.
  set(CURLOPT_PROXY, config.proxy.c_str());
  set(CURLOPT_NOPROXY, config.no_proxy.c_str());
  if (!config.ca_file.empty()) set(CURLOPT_CAINFO, config.ca_file.c_str());
}

void CurlHandle::check(CURLcode code) const {
  if (code == CURLE_OK) return;
  const std::string reason = error_[0] != '\0' ? error_.data() : curl_easy_strerror(code);
  if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE)
    throw Fault(Cause::Certificate, reason,
                "remote_ca must name the authority that signed a certificate for this host");
  if (info<long>(CURLINFO_HTTP_CONNECTCODE) == 407)
    throw Fault(Cause::Credentials, reason, "the proxy wants a user and a password");
  if (code == CURLE_SSL_CONNECT_ERROR)
    throw Fault(Cause::Address, reason, "this port may not speak TLS");
  throw Fault(Cause::Address, reason, has_proxy_ ? "the build's variables name a proxy" : "");
}

}  // namespace nvcc_guard::remote
