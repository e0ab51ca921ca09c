// libcurl's handles, set up alike for HTTP and for the connection to Redis.
#pragma once

#include <curl/curl.h>

#include <array>

#include "nvcc_guard/remote/store.hpp"

namespace nvcc_guard::remote {

using CurlMulti = std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)>;

CurlMulti new_multi();

class CurlHandle {
 public:
  CurlHandle(const std::string& url, const Config& config);
  CurlHandle(const CurlHandle&) = delete;
  CurlHandle& operator=(const CurlHandle&) = delete;

  CURL* get() const { return easy_.get(); }

  template <class Value>
  void set(CURLoption option, Value value) {
    check(curl_easy_setopt(get(), option, value));
  }

  template <class Value>
  Value info(CURLINFO what) const {
    Value value{};
    curl_easy_getinfo(get(), what, &value);
    return value;
  }

  // Throws the Fault that the code stands for, if any.
  void check(CURLcode code) const;

 private:
  std::array<char, CURL_ERROR_SIZE> error_{};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
  bool has_proxy_;
};

}  // namespace nvcc_guard::remote
