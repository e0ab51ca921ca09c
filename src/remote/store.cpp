#include "stores.hpp"

namespace nvcc_guard::remote {
namespace {

Strings secrets_of(const Config& config) {
  const auto address = Address::parse(config.url).value_or(Address{});
  Strings secrets{address.password, address.user, config.token, config.s3_secret,
                  config.s3_session};
  // libcurl quotes a proxy's address that it cannot parse.
  if (const auto at = config.proxy.rfind('@'); at != kNotFound)
    secrets.push_back(config.proxy.substr(0, at));
  // One may be a part of another.
  std::sort(secrets.begin(), secrets.end(),
            [](const auto& left, const auto& right) { return left.size() > right.size(); });
  return secrets;
}

}  // namespace

std::string describe(const std::exception& error, const Config& config) {
  constexpr std::size_t kLongestReason = 200;
  std::string reason = error.what();
  for (const auto& secret : secrets_of(config)) reason = base::replace_all(reason, secret, "***");
  // Redis quotes the start of a command that it does not know.
  reason.resize(std::min({reason.size(), reason.find(", with args"), kLongestReason}));
  std::erase_if(reason, [](char c) { return c < ' ' || c > '~'; });
  const auto* fault = dynamic_cast<const Fault*>(&error);
  if (fault == nullptr || fault->advice.empty()) return reason;
  if (reason.ends_with('.')) reason.pop_back();
  return reason + "; " + fault->advice;
}

std::unique_ptr<Store> open_store(const Config& config, Traffic& traffic) {
  const auto address = Address::parse(config.url, config.token);
  if (!address) throw Fault(Cause::Address, "the address is malformed");
  if (address->is_folder()) return open_folder_store(*address, config, traffic);
  if (!address->is_redis()) {
    auto http = open_http_store(*address, config, traffic);
    return config.naming == Naming::Bazel ? as_bazel_cache(std::move(http)) : std::move(http);
  }
#ifdef NVCC_GUARD_WITH_REDIS
  return open_redis_store(*address, config, traffic);
#else
  throw Fault(Cause::Address, "this build of nvcc-guard has no Redis client",
              "use an HTTP or S3 cache, or a folder");
#endif
}

}  // namespace nvcc_guard::remote
