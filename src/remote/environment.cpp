#include <map>

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/remote/address.hpp"

namespace nvcc_guard::remote {
namespace {

using Profile = std::map<std::string, std::string>;

std::string first_set(const base::Environment& environment,
                      std::initializer_list<std::string_view> names) {
  for (const auto name : names) {
    const auto value = environment.get(name);
    if (!base::trim(value).empty()) return std::string(base::trim(value));
  }
  return "";
}

// No key has a space or a quote in it, so what follows one is a comment.
std::string ini_value(std::string_view text) {
  const auto words = base::split(text, " \t\"'");
  return words.empty() ? "" : words.front();
}

std::optional<Profile> profile_in(std::string_view text, std::string_view name) {
  constexpr std::string_view kBom = "\xEF\xBB\xBF";
  if (text.starts_with(kBom)) text.remove_prefix(kBom.size());
  std::optional<Profile> profile;
  bool inside = false;
  for (const auto& whole : base::split(text, "\r\n")) {
    const auto line = base::trim(whole);
    if (line.starts_with('[')) {
      inside = base::trim(line.substr(1, line.find(']') - 1)) == name;
      if (inside && !profile) profile.emplace();
    } else if (const auto sign = line.find_first_of("=:"); inside && sign != kNotFound) {
      (*profile)[base::lower(base::trim(line.substr(0, sign)))] = ini_value(line.substr(sign + 1));
    }
  }
  return profile;
}

// Returns why there are none, if so.
std::string take_keys_from_file(const base::Environment& environment, Config& config) {
  auto path = first_set(environment, {"AWS_SHARED_CREDENTIALS_FILE"});
  if (path.empty()) path = "~/.aws/credentials";
  if (path.starts_with("~/")) path.replace(0, 1, base::home_folder(environment));
  auto name = first_set(environment, {"AWS_PROFILE", "AWS_DEFAULT_PROFILE"});
  if (name.empty()) name = "default";

  const auto text = base::read_file(path);
  if (!text) return base::format("{} cannot be read ({})", path, base::last_system_error());
  if (text->find('\0') != kNotFound) return path + " is not UTF-8 text";
  auto profile = profile_in(*text, name);
  if (!profile) return base::format("{} has no profile [{}]", path, name);
  for (const auto* key : {"aws_access_key_id", "aws_secret_access_key"}) {
    if ((*profile)[key].empty()) return base::format("[{}] in {} has no {}", name, path, key);
  }
  config.s3_key_id = (*profile)["aws_access_key_id"];
  config.s3_secret = (*profile)["aws_secret_access_key"];
  config.s3_session = (*profile)["aws_session_token"];
  return "";
}

void take_keys(const base::Environment& environment, Config& config) {
  const auto id = first_set(environment, {"AWS_ACCESS_KEY_ID"});
  const auto secret = first_set(environment, {"AWS_SECRET_ACCESS_KEY"});
  if (id.empty()) {
    if (const auto lack = take_keys_from_file(environment, config); !lack.empty())
      config.s3_lack = "AWS_ACCESS_KEY_ID is not set, and " + lack;
  } else if (secret.empty()) {
    config.s3_lack = "AWS_ACCESS_KEY_ID is set, but AWS_SECRET_ACCESS_KEY is not";
  } else {
    config.s3_key_id = id;
    config.s3_secret = secret;
    config.s3_session = first_set(environment, {"AWS_SESSION_TOKEN"});
  }
}

}  // namespace

void complete_from(const base::Environment& environment, Config& config) {
  const auto address = Address::parse(config.url);
  if (!address || address->is_redis() || address->is_folder()) return;
  // As in curl, HTTP_PROXY does not count: a web server sets it from a request's header.
  config.proxy =
      address->scheme == "https"
          ? first_set(environment, {"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"})
          : first_set(environment, {"http_proxy", "all_proxy", "ALL_PROXY"});
  if (!config.proxy.empty()) config.no_proxy = first_set(environment, {"no_proxy", "NO_PROXY"});
  if (!config.s3_region.empty() && address->user.empty()) take_keys(environment, config);
}

}  // namespace nvcc_guard::remote
