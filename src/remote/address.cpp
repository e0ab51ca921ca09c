#include "nvcc_guard/remote/address.hpp"

#include <charconv>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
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

// A folder's name may have any character, so nothing in it is taken for a user or a query.
std::optional<Address> folder_address(std::string_view rest) {
  if (base::lower(rest).starts_with("localhost/")) rest.remove_prefix(rest.find('/'));
  auto path = percent_decoded(rest);
  if (base::kIsWindows) {
    path = base::generic_path(path);
    if (path.find(':') == 2) path.erase(0, 1);
    if (!base::is_absolute(path)) path.insert(0, "//");
  }
  while (path.ends_with('/')) path.pop_back();
  if (!base::is_absolute(path) || path.find('\0') != kNotFound) return std::nullopt;
  return Address{.scheme = "file", .path = path};
}

// Takes them off the front of `url`.
void read_credentials(Address& address, std::string_view& url, std::string_view token) {
  // The last, since people do not escape the at signs in their passwords. A path may have one too.
  if (const auto at = url.rfind('@', address.is_redis() ? kNotFound : url.find('/'));
      at != kNotFound) {
    const auto colon = std::min(url.find(':'), at);
    address.user = percent_decoded(url.substr(0, colon));
    if (colon < at) address.password = percent_decoded(url.substr(colon + 1, at - colon - 1));
    // As for redis-cli, a lone word is the password, unless there is another.
    if (address.is_redis() && colon == at && token.empty())
      std::swap(address.user, address.password);
    url.remove_prefix(at + 1);
  }
  if (address.password.empty()) address.password = token;
}

}  // namespace

std::optional<Address> Address::parse(std::string_view url, std::string_view token) {
  const auto joint = url.find("://");
  if (joint == kNotFound) return std::nullopt;
  Address address{base::lower(url.substr(0, joint))};
  url.remove_prefix(joint + 3);
  if (address.is_folder()) return folder_address(url);
  const bool redis = address.is_redis();
  if (!redis && address.scheme != "http" && address.scheme != "https") return std::nullopt;
  read_credentials(address, url, token);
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

std::string url_of_folder(std::string_view path) {
  return "file://" + base::replace_all(path, "%", "%25");
}

std::string canonical_path(std::string_view path) {
  std::string escaped;
  for (const char c : percent_decoded(path)) {
    const bool plain = base::is_identifier_char(c) || base::has(std::string_view("/-.~"), c);
    escaped += plain ? std::string(1, c) : base::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return escaped;
}

}  // namespace nvcc_guard::remote
