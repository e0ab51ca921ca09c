#include "config_file.hpp"

#include <toml++/toml.h>

#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::config {
namespace {

std::string as_text(const toml::node& node, const std::string& origin) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  // With its point, since 9.0 is a capability.
  if (const auto* number = node.as_floating_point()) return base::format("{:#}", number->get());
  const auto* list = node.as_array();
  if (list == nullptr)
    throw base::Error(origin + ": a setting is text, a number, a boolean or a list, in no section");
  Strings items;
  for (const auto& item : *list) items.push_back(as_text(item, origin));
  return base::join(items, ",");
}

std::string as_toml_string(std::string_view value) {
  std::string text = "\"";
  for (const char c : value) {
    if (c == '"' || c == '\\') text += '\\';
    text += c >= 0 && c < ' ' ? base::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
  }
  return text + '"';
}

Strings lines_of(std::string_view text) {
  Strings lines;
  while (!text.empty()) lines.emplace_back(base::take_line(text));
  return lines;
}

// People leave the quotes off 10G and sm_86, and do not double the backslashes of a path.
bool add_quotes(std::string& line) {
  const auto equals = line.find('=');
  if (equals == kNotFound) return false;
  const auto rest = std::string_view(line).substr(equals + 1);
  auto value = base::trim(rest.substr(0, std::min(rest.find(" #"), rest.find("\t#"))));
  const bool enclosed = value.size() > 1 && ((value.front() == '"' && value.back() == '"') ||
                                             (value.front() == '[' && value.back() == ']'));
  if (enclosed) value = value.substr(1, value.size() - 2);
  if (value.empty() || value.find_first_of("\"[") != kNotFound || value.starts_with('\''))
    return false;
  line = base::format("{}= {}\n", line.substr(0, equals), as_toml_string(value));
  return true;
}

toml::table parse_as_typed(std::string_view text, const std::string& path) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw base::Error(path + ": the file is UTF-16; save it as UTF-8");
  auto lines = lines_of(text);
  for (std::size_t last_mended = 0;;) {
    try {
      return toml::parse(base::join(lines, ""));
    } catch (const toml::parse_error& error) {
      const std::size_t number = error.source().begin.line;
      if (number <= last_mended || number > lines.size() || !add_quotes(lines[number - 1]))
        throw base::Error(base::format("{}:{}: {}", path, number, error.description()));
      last_mended = number;
    }
  }
}

}  // namespace

std::vector<ConfigLine> parse_config(std::string_view text, const std::string& path) {
  std::vector<ConfigLine> lines;
  for (const auto& [key, node] : parse_as_typed(text, path)) {
    const auto origin = base::format("{}:{}", path, node.source().begin.line);
    auto value = as_text(node, origin);
    if (base::any_of(value, [](char c) { return c >= 0 && c < ' '; })) {
      throw base::Error(origin +
                        ": the value has a control character; put a path with backslashes in "
                        "single quotes");
    }
    lines.push_back({std::string(key.str()), std::move(value), origin});
  }
  return lines;
}

std::string with_setting(std::string_view text, const std::string& path, std::string_view key,
                         const std::optional<std::string>& value) {
  const std::string newline = base::contains(text, "\r\n") ? "\r\n" : "\n";
  auto fresh = value ? base::format("{} = {}{}", key, as_toml_string(*value), newline) : "";
  auto lines = lines_of(text);
  for (const auto& [name, node] : parse_as_typed(text, path)) {
    if (base::replace_all(base::lower(name.str()), "-", "_") != key) continue;
    const std::size_t first = name.source().begin.line;
    const auto last = std::min<std::size_t>(node.source().end.line, lines.size());
    for (auto number = first; number <= last; ++number)
      lines.at(number - 1) = std::exchange(fresh, "");
  }
  auto result = base::join(lines, "");
  if (!result.empty() && !result.ends_with('\n')) result += newline;
  return result + fresh;
}

}  // namespace nvcc_guard::config
