#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nvcc_guard::config {

struct ConfigLine {
  std::string key;
  // As it would be written in a variable; a list has commas.
  std::string value;
  // The file and the line.
  std::string origin;
};

// Throws Error for what is not TOML.
std::vector<ConfigLine> parse_config(std::string_view text, const std::string& path);

// The text with one setting changed, added or, with no value, removed.
std::string with_setting(std::string_view text, const std::string& path, std::string_view key,
                         const std::optional<std::string>& value);

}  // namespace nvcc_guard::config
