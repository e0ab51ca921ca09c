// GET and PUT below one URL. Names are flat, so a WebDAV server needs no MKCOL.
#include "http_client.hpp"
#include "nvcc_guard/base/format.hpp"
#include "stores.hpp"

namespace nvcc_guard::remote {
namespace {

// Tries end well before a compile stops waiting, so that it is told the real cause.
constexpr std::int64_t kReadBudgetMs = 500;
// Google's storage takes one write to a name in a second.
constexpr std::int64_t kWriteBudgetMs = 1100;

// An empty method or sign, or a status of 0, stands for any. The first row that fits counts.
struct Refusal {
  std::string_view method;
  long status;
  std::string_view sign;
  Cause cause;
  std::string_view advice;
};

constexpr std::string_view kMakeFolder =
    "if the folder is missing on the server, make it, or give nginx create_full_put_path on";

constexpr std::array<Refusal, 20> kRefusals{{
    {"", 400, "must be a SHA256 hash", Cause::Address,
     "for bazel-remote, set remote_layout to bazel"},
    {"", 400, "sent to HTTPS port", Cause::Address, "use https://"},
    {"", 400, "request to an HTTPS server", Cause::Address, "use https://"},
    {"", 400, "AuthorizationHeaderMalformed", Cause::Address,
     "remote_s3_region must be the bucket's"},
    {"", 0, "NoSuchBucket", Cause::Address, ""},
    {"", 0, "InvalidBucketName", Cause::Address, ""},
    {"", 0, "RequestTimeTooSkewed", Cause::Credentials, "this machine's clock is wrong"},
    {"", 0, "SignatureDoesNotMatch", Cause::Credentials, ""},
    {"", 0, "InvalidAccessKeyId", Cause::Credentials, ""},
    {"", 0, "ExpiredToken", Cause::Credentials, ""},
    {"", 0, "InvalidToken", Cause::Credentials, ""},
    {"", 401, "", Cause::Credentials, ""},
    {"", 407, "", Cause::Credentials, "the proxy wants a user and a password"},
    {"", 403, "", Cause::Permission, ""},
    {"PUT", 404, "", Cause::Address, kMakeFolder},
    {"PUT", 405, "", Cause::Permission, "nginx needs dav_methods PUT"},
    {"PUT", 409, "", Cause::Address, kMakeFolder},
    {"PUT", 413, "", Cause::Server, "nginx needs client_max_body_size 0"},
    {"PUT", 500, "nginx", Cause::Server, kMakeFolder},
    {"", 0, "", Cause::Server, ""},
}};

// Servers do not agree on how to say that a name may be written only once.
bool may_forbid_overwriting(const HttpReply& reply) {
  return base::has(std::array<long, 6>{400, 403, 405, 409, 412, 423}, reply.status);
}

// To someone who may not list a bucket, S3 does not admit that a name is absent.
bool is_denied(const HttpReply& reply) {
  return reply.status == 403 && reply.error_code() == "AccessDenied";
}

class HttpStore final : public Store {
 public:
  HttpStore(const Address& address, const Config& config, Traffic& traffic)
      : client_(address, config, traffic) {}

  Values get(const Strings& names) override {
    Values values;
    for (auto& reply : ask("GET", names)) {
      if (reply.status == 200) {
        has_given_ = true;
        values.emplace_back(std::move(reply.body));
        continue;
      }
      if (!is_denied(reply) && (reply.status != 404 || reply.error_code() == "NoSuchBucket"))
        throw fault_of("GET", reply);
      if (is_denied(reply) && client_.is_anonymous()) denial_ = fault_of("GET", reply);
      values.emplace_back();
    }
    return values;
  }

  std::vector<bool> has(const Strings& names) override {
    std::vector<bool> present;
    for (const auto& reply : ask("HEAD", names)) {
      if (reply.is_transient()) throw fault_of("HEAD", reply);
      present.push_back(reply.status == 200);
    }
    return present;
  }

  Strings put(const std::vector<Object>& objects) override {
    std::vector<HttpRequest> requests;
    requests.reserve(objects.size());
    for (const auto& object : objects) requests.push_back({"PUT", object.name, object.bytes});
    const auto replies = client_.perform(requests, kWriteBudgetMs);
    Strings refused;
    const HttpReply* refusal = nullptr;
    for (std::size_t index = 0; index < replies.size(); ++index) {
      if (replies[index].status / 100 == 2) continue;
      refusal = &replies[index];
      if (!may_forbid_overwriting(*refusal)) throw fault_of("PUT", *refusal);
      refused.push_back(objects[index].name);
    }
    if (refusal != nullptr && base::has(has(refused), false)) throw fault_of("PUT", *refusal);
    return refused;
  }

  void remove(const std::string& name) override { client_.perform({{"DELETE", name}}, 0); }

  // A public bucket denies absent names too, but gives the others.
  std::optional<Fault> doubt() const override { return has_given_ ? std::nullopt : denial_; }

 private:
  std::vector<HttpReply> ask(std::string_view method, const Strings& names) {
    std::vector<HttpRequest> requests;
    for (const auto& name : names) requests.push_back({method, name});
    return client_.perform(requests, kReadBudgetMs);
  }

  Fault fault_of(std::string_view method, const HttpReply& reply) const {
    const std::string reason(base::trim(
        base::format("it answers {} with HTTP {} {}", method, reply.status, reply.error_code())));
    if (is_denied(reply) && client_.is_anonymous()) {
      const auto& lack = client_.config().s3_lack;
      return {Cause::Credentials, reason,
              "no keys were sent, since " + (lack.empty() ? "remote_s3_region is not set" : lack)};
    }
    if (reply.status / 100 == 3) return {Cause::Address, reason, "redirects are not followed"};
    const auto& row = *std::find_if(kRefusals.begin(), kRefusals.end(), [&](const Refusal& one) {
      return (one.method.empty() || one.method == method) &&
             (one.status == 0 || one.status == reply.status) &&
             reply.body.find(one.sign) != kNotFound;
    });
    return {row.cause, reason, std::string(row.advice)};
  }

  HttpClient client_;
  std::optional<Fault> denial_;
  bool has_given_ = false;
};

}  // namespace

std::unique_ptr<Store> open_http_store(const Address& address, const Config& config,
                                       Traffic& traffic) {
  return std::make_unique<HttpStore>(address, config, traffic);
}

}  // namespace nvcc_guard::remote
