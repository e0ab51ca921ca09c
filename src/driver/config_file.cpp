#include "config_file.hpp"

#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::driver {
namespace {

std::string as_text(const toml::node& node, const std::string& origin) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  // With its point, since 9.0 is a capability.
  if (const auto* number = node.as_floating_point()) return base::format("{:#}", number->get());
  const auto* list = node.as_array();
  if (list == nullptr)
    throw base::Error(origin + ": a setting is text, a number, a boolean or a list");
  Strings items;
  for (const auto& item : *list) items.push_back(as_text(item, origin));
  return base::join(items, ",");
}

}  // namespace

std::vector<ConfigLine> parse_config(std::string_view text, const std::string& path) {
  std::vector<ConfigLine> lines;
  try {
    for (const auto& [key, node] : toml::parse(text)) {
      const auto origin = base::format("{}:{}", path, node.source().begin.line);
      lines.push_back({std::string(key.str()), as_text(node, origin), origin});
    }
  } catch (const toml::parse_error& error) {
    throw base::Error(
        base::format("{}:{}: {}", path, error.source().begin.line, error.description()));
  }
  return lines;
}

}  // namespace nvcc_guard::driver
