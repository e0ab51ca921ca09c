#include "http_client.hpp"

#include <list>
#include <numeric>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/system.hpp"

namespace nvcc_guard::remote {
namespace {

constexpr long kMostConnections = 8;
constexpr long kLongestTransferSeconds = 600;
constexpr curl_off_t kLongestQuietSeconds = 60;
constexpr std::int64_t kFirstBackoffMs = 40;

}  // namespace

bool HttpReply::is_transient() const {
  return base::has(std::array<long, 6>{408, 429, 500, 502, 503, 504}, status);
}

std::string HttpReply::error_code() const {
  constexpr std::string_view kTag = "<Code>";
  const auto at = body.find(kTag);
  if (at == kNotFound) return "";
  return body.substr(at + kTag.size(), body.find('<', at + 1) - at - kTag.size());
}

class HttpClient::Transfer : public CurlHandle {
 public:
  Transfer(const HttpClient& client, const HttpRequest& request)
      : CurlHandle(client.folder_url_ + '/' + request.name, client.config_),
        multi_(client.multi_.get()) {
    set(CURLOPT_WRITEFUNCTION, &Transfer::receive);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_LOW_SPEED_LIMIT, 1000L);
    set(CURLOPT_LOW_SPEED_TIME, long{kStallSeconds});
    set(CURLOPT_TIMEOUT, kLongestTransferSeconds);
    set(CURLOPT_USERAGENT, "nvcc-guard/" NVCC_GUARD_VERSION);
    set(CURLOPT_CUSTOMREQUEST, std::string(request.method).c_str());
    if (request.method == "HEAD") set(CURLOPT_NOBODY, 1L);
    if (request.method != "PUT") return;
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    set(CURLOPT_POSTFIELDS, request.body.data());
    add_header("Content-Type: application/octet-stream");
    // It saves a round trip. libcurl 7.88 would sign the header and then not send it.
    if (client.config_.s3_region.empty()) add_header("Expect:");
  }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() {
    curl_multi_remove_handle(multi_, get());
    curl_slist_free_all(headers_);
  }

  void add_header(const std::string& line) { headers_ = curl_slist_append(headers_, line.c_str()); }

  void start() {
    set(CURLOPT_HTTPHEADER, headers_);
    curl_multi_add_handle(multi_, get());
  }

  std::uint64_t bytes_moved() const {
    return static_cast<std::uint64_t>(info<curl_off_t>(CURLINFO_SIZE_UPLOAD_T)) + body_.size() +
           (info<long>(CURLINFO_RESPONSE_CODE) == 0 ? 0U : 1U);
  }

  HttpReply take_reply() {
    const auto seconds =
        std::clamp<curl_off_t>(info<curl_off_t>(CURLINFO_RETRY_AFTER), 0, kLongestQuietSeconds);
    return {info<long>(CURLINFO_RESPONSE_CODE), std::move(body_), 1000 * seconds};
  }

 private:
  static std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t size, void* transfer) {
    auto& text = static_cast<Transfer*>(transfer)->body_;
    if (text.size() + size > kMostObjectBytes) return 0;
    text.append(bytes, size);
    return size;
  }

  CURLM* multi_;
  curl_slist* headers_ = nullptr;
  std::string body_;
};

HttpClient::HttpClient(const Address& address, Config config, Traffic& traffic)
    : config_(std::move(config)),
      user_(address.user.empty() ? config_.s3_key_id : address.user),
      password_(address.user.empty() ? config_.s3_secret : address.password),
      traffic_(traffic) {
  auto folder = address;
  // S3 checks the signature against the escaped path, and libcurl signs the path as it is given.
  if (!config_.s3_region.empty()) folder.path = canonical_path(folder.path);
  folder_url_ = folder.text();
  curl_multi_setopt(multi_.get(), CURLMOPT_MAX_HOST_CONNECTIONS, kMostConnections);
  curl_multi_setopt(multi_.get(), CURLMOPT_MAXCONNECTS, kMostConnections);
}

void HttpClient::authorize(Transfer& transfer) const {
  if (user_.empty()) {
    if (!config_.token.empty()) transfer.add_header("Authorization: Bearer " + config_.token);
    return;
  }
  transfer.set(CURLOPT_USERNAME, user_.c_str());
  transfer.set(CURLOPT_PASSWORD, password_.c_str());
  if (config_.s3_region.empty()) return;
  transfer.set(CURLOPT_AWS_SIGV4, base::format("aws:amz:{}:s3", config_.s3_region).c_str());
  // Every object has a checksum of its own.
  transfer.add_header("x-amz-content-sha256: UNSIGNED-PAYLOAD");
  if (!config_.s3_session.empty())
    transfer.add_header("x-amz-security-token: " + config_.s3_session);
}

std::vector<HttpReply> HttpClient::perform(const std::vector<HttpRequest>& requests,
                                           std::int64_t budget_ms) {
  std::vector<HttpReply> replies(requests.size(), turned_away_);
  if (base::monotonic_ms() < quiet_until_ms_) return replies;
  std::vector<std::size_t> open(requests.size());
  std::iota(open.begin(), open.end(), 0);
  const auto deadline = base::monotonic_ms() + budget_ms;
  for (auto backoff_ms = kFirstBackoffMs;; backoff_ms *= 2) {
    try_once(requests, open, replies);
    std::erase_if(open, [&](std::size_t index) { return !replies[index].is_transient(); });
    if (open.empty()) return replies;
    std::int64_t asked_ms = 0;
    for (const auto index : open) asked_ms = std::max(asked_ms, replies[index].retry_after_ms);
    const auto left_ms = deadline - base::monotonic_ms();
    if (asked_ms >= left_ms) {
      turned_away_ = replies[open.front()];
      quiet_until_ms_ = base::monotonic_ms() + asked_ms;
      return replies;
    }
    // At random, so that the machines which a server turned away do not come back together.
    const auto own_ms = std::uniform_int_distribution(backoff_ms / 2, backoff_ms)(random_);
    base::sleep_ms(std::clamp(own_ms, asked_ms, left_ms));
  }
}

void HttpClient::try_once(const std::vector<HttpRequest>& requests,
                          const std::vector<std::size_t>& chosen, std::vector<HttpReply>& replies) {
  std::list<Transfer> transfers;
  for (const auto index : chosen) {
    auto& transfer = transfers.emplace_back(*this, requests[index]);
    authorize(transfer);
    transfer.start();
  }
  const std::uint64_t before = traffic_;
  for (int running = 1; running > 0;) {
    auto code = curl_multi_perform(multi_.get(), &running);
    auto moved = before;
    for (const auto& transfer : transfers) moved += transfer.bytes_moved();
    traffic_ = moved;
    int left = 0;
    while (const auto* message = curl_multi_info_read(multi_.get(), &left)) {
      for (const auto& transfer : transfers) {
        if (message->easy_handle == transfer.get()) transfer.check(message->data.result);
      }
    }
    if (code == CURLM_OK && running > 0)
      code = curl_multi_poll(multi_.get(), nullptr, 0, 1000, nullptr);
    if (code != CURLM_OK) throw Fault(Cause::Server, curl_multi_strerror(code));
  }
  auto transfer = transfers.begin();
  for (const auto index : chosen) replies[index] = transfer++->take_reply();
}

}  // namespace nvcc_guard::remote
