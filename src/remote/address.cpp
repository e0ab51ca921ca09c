#include "nvcc_guard/remote/address.hpp"

#include <charconv>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::remote {
namespace {

std::string percent_decoded(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const auto digits = text.substr(at + 1, 2);
    const bool escaped =
        text[at] == '%' && digits.size() == 2 &&
        std::from_chars(digits.data(), digits.data() + 2, byte, 16).ptr == digits.data() + 2;
    plain += escaped ? static_cast<char>(byte) : text[at];
    if (escaped) at += 2;
  }
  return plain;
}

}  // namespace

std::optional<Address> Address::parse(std::string_view url) {
  const auto joint = url.find("://");
  Address address{base::lower(url.substr(0, joint))};
  const bool redis = address.scheme == "redis";
  if (joint == kNotFound || (!redis && address.scheme != "http" && address.scheme != "https"))
    return std::nullopt;
  url.remove_prefix(joint + 3);
  // The last, since people do not escape the at signs in their passwords. A path may have one too.
  if (const auto at = url.rfind('@', redis ? kNotFound : url.find('/')); at != kNotFound) {
    const auto colon = std::min(url.find(':'), at);
    address.user = percent_decoded(url.substr(0, colon));
    if (colon < at) address.password = percent_decoded(url.substr(colon + 1, at - colon - 1));
    if (redis && colon == at) std::swap(address.user, address.password);
    url.remove_prefix(at + 1);
  }
  if (url.find_first_of("?# \t\r\n") != kNotFound) return std::nullopt;
  auto host = url.substr(0, url.find('/'));
  address.path = url.substr(host.size());
  while (address.path.ends_with('/')) address.path.pop_back();
  if (const auto colon = host.rfind(':'); colon != kNotFound && !host.ends_with(']')) {
    const auto port = base::to_integer(host.substr(colon + 1)).value_or(0);
    if (port < 1 || port > 65535) return std::nullopt;
    address.port = static_cast<int>(port);
    host = host.substr(0, colon);
  }
  address.host = host;
  if (host.empty() || (redis && !address.path.empty() && !base::to_integer(address.path.substr(1))))
    return std::nullopt;
  return address;
}

std::string Address::text() const {
  return base::format("{}://{}{}{}", scheme, host, port == 0 ? "" : ':' + std::to_string(port),
                      path);
}

}  // namespace nvcc_guard::remote
