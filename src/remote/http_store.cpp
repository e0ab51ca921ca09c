// GET and PUT below one URL. Names are flat, so a WebDAV server needs no MKCOL.
#include <curl/curl.h>

#include <array>
#include <list>

#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/format.hpp"
#include "stores.hpp"

namespace nvcc_guard::remote {
namespace {

constexpr long kMostConnections = 8;
constexpr long kLongestTransferSeconds = 600;

class Transfer {
 public:
  Transfer(CURLM* multi, const std::string& url) : multi_(multi) {
    if (easy_ == nullptr) throw base::Error("libcurl did not start");
    set(CURLOPT_URL, url.c_str());
    set(CURLOPT_WRITEFUNCTION, &Transfer::receive);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_ERRORBUFFER, error_.data());
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT, long{kStallSeconds});
    set(CURLOPT_LOW_SPEED_LIMIT, 1000L);
    set(CURLOPT_LOW_SPEED_TIME, long{kStallSeconds});
    set(CURLOPT_TIMEOUT, kLongestTransferSeconds);
    set(CURLOPT_USERAGENT, "nvcc-guard/" NVCC_GUARD_VERSION);
  }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() {
    curl_multi_remove_handle(multi_, easy_);
    curl_easy_cleanup(easy_);
    curl_slist_free_all(headers_);
  }

  template <class Value>
  void set(CURLoption option, Value value) {
    const auto code = curl_easy_setopt(easy_, option, value);
    if (code != CURLE_OK) throw base::Error(curl_easy_strerror(code));
  }

  void add_header(const std::string& line) { headers_ = curl_slist_append(headers_, line.c_str()); }

  void start() {
    set(CURLOPT_HTTPHEADER, headers_);
    curl_multi_add_handle(multi_, easy_);
  }

  void check(const CURLMsg& message) const {
    if (message.easy_handle != easy_ || message.data.result == CURLE_OK) return;
    throw base::Error(error_[0] != '\0' ? error_.data() : curl_easy_strerror(message.data.result));
  }

  std::uint64_t bytes_moved() const {
    curl_off_t sent = 0;
    curl_easy_getinfo(easy_, CURLINFO_SIZE_UPLOAD_T, &sent);
    return static_cast<std::uint64_t>(sent) + body.size() + (status() == 0 ? 0U : 1U);
  }

  long status() const {
    long code = 0;
    curl_easy_getinfo(easy_, CURLINFO_RESPONSE_CODE, &code);
    return code;
  }

  // S3 names the cause in the body.
  std::string error_code() const {
    constexpr std::string_view kTag = "<Code>";
    const auto at = body.find(kTag);
    if (at == kNotFound) return "";
    return body.substr(at + kTag.size(), body.find('<', at + 1) - at - kTag.size());
  }

  std::string body;

 private:
  static std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t size, void* transfer) {
    auto& text = static_cast<Transfer*>(transfer)->body;
    if (text.size() + size > kMostObjectBytes) return 0;
    text.append(bytes, size);
    return size;
  }

  CURLM* multi_;
  CURL* easy_ = curl_easy_init();
  curl_slist* headers_ = nullptr;
  std::array<char, CURL_ERROR_SIZE> error_{};
};

CURLM* new_multi() {
  static const auto kStarted = curl_global_init(CURL_GLOBAL_DEFAULT);
  CURLM* multi = kStarted == CURLE_OK ? curl_multi_init() : nullptr;
  if (multi == nullptr) throw base::Error("libcurl did not start");
  curl_multi_setopt(multi, CURLMOPT_MAX_HOST_CONNECTIONS, kMostConnections);
  curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, kMostConnections);
  return multi;
}

// Redirects are not followed, so credentials go to no other host.
class HttpStore final : public Store {
 public:
  HttpStore(Address address, Config config)
      : address_(std::move(address)), config_(std::move(config)) {}

  Values get(const Strings& names) override {
    std::list<Transfer> transfers;
    for (const auto& name : names) add(transfers, name);
    perform(transfers);
    Values values;
    for (auto& transfer : transfers) {
      const auto status = transfer.status();
      // To someone who may not list a bucket, S3 does not admit that a name is absent.
      const bool absent = (status == 404 && transfer.error_code() != "NoSuchBucket") ||
                          (status == 403 && transfer.error_code() == "AccessDenied");
      if (!absent && status != 200) refuse("GET", transfer);
      values.push_back(absent ? std::nullopt : std::optional(std::move(transfer.body)));
    }
    return values;
  }

  void put(const std::vector<Object>& objects) override {
    std::list<Transfer> transfers;
    for (const auto& object : objects) {
      auto& transfer = add(transfers, object.name);
      transfer.set(CURLOPT_CUSTOMREQUEST, "PUT");
      transfer.set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(object.bytes.size()));
      transfer.set(CURLOPT_POSTFIELDS, object.bytes.data());
      transfer.add_header("Content-Type: application/octet-stream");
      // It saves a round trip. libcurl 7.88 would sign the header and then not send it.
      if (config_.s3_region.empty()) transfer.add_header("Expect:");
    }
    perform(transfers);
    for (const auto& transfer : transfers) {
      if (transfer.status() / 100 != 2) refuse("PUT", transfer);
    }
  }

 private:
  [[noreturn]] static void refuse(std::string_view method, const Transfer& transfer) {
    throw base::Error(std::string(base::trim(base::format(
        "it answers {} with HTTP {} {}", method, transfer.status(), transfer.error_code()))));
  }

  Transfer& add(std::list<Transfer>& transfers, const std::string& name) const {
    auto& transfer = transfers.emplace_back(multi_.get(), address_.text() + '/' + name);
    if (!config_.ca_file.empty()) transfer.set(CURLOPT_CAINFO, config_.ca_file.c_str());
    const bool signs = !config_.s3_region.empty();
    const bool from_variables = signs && address_.user.empty();
    const auto& user = from_variables ? config_.s3_key_id : address_.user;
    if (user.empty()) {
      if (!config_.token.empty()) transfer.add_header("Authorization: Bearer " + config_.token);
      return transfer;
    }
    transfer.set(CURLOPT_USERNAME, user.c_str());
    transfer.set(CURLOPT_PASSWORD,
                 (from_variables ? config_.s3_secret : address_.password).c_str());
    if (!signs) return transfer;
    transfer.set(CURLOPT_AWS_SIGV4, base::format("aws:amz:{}:s3", config_.s3_region).c_str());
    // Every object has a checksum of its own.
    transfer.add_header("x-amz-content-sha256: UNSIGNED-PAYLOAD");
    if (from_variables && !config_.s3_session.empty())
      transfer.add_header("x-amz-security-token: " + config_.s3_session);
    return transfer;
  }

  void perform(std::list<Transfer>& transfers) const {
    for (auto& transfer : transfers) transfer.start();
    const std::uint64_t before = *traffic;
    for (int running = 1; running > 0;) {
      auto code = curl_multi_perform(multi_.get(), &running);
      auto moved = before;
      for (const auto& transfer : transfers) moved += transfer.bytes_moved();
      *traffic = moved;
      int left = 0;
      while (const auto* message = curl_multi_info_read(multi_.get(), &left)) {
        for (const auto& transfer : transfers) transfer.check(*message);
      }
      if (code == CURLM_OK && running > 0)
        code = curl_multi_poll(multi_.get(), nullptr, 0, 1000, nullptr);
      if (code != CURLM_OK) throw base::Error(curl_multi_strerror(code));
    }
  }

  Address address_;
  Config config_;
  // It holds the connections.
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{new_multi(), curl_multi_cleanup};
};

}  // namespace

std::unique_ptr<Store> open_http_store(const Address& address, const Config& config) {
  return std::make_unique<HttpStore>(address, config);
}

}  // namespace nvcc_guard::remote
