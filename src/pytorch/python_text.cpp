#include "python_text.hpp"

namespace nvcc_guard::pytorch {
namespace {

bool is_quote(char c) { return c == '"' || c == '\''; }

// Just after the string that opens at `start` with these quotes.
std::size_t end_of_string(std::string_view text, std::size_t start, std::string_view quotes) {
  for (auto at = start + quotes.size(); at < text.size(); ++at) {
    if (text.substr(at).starts_with(quotes)) return at + quotes.size();
    if (text[at] == '\n' && quotes.size() == 1) return at;
    if (text[at] == '\\') ++at;
  }
  return text.size();
}

// Lines keep their numbers.
std::string without_comments(std::string_view source) {
  std::string code;
  for (std::size_t at = 0; at < source.size();) {
    auto end = at + 1;
    if (source[at] == '#') {
      end = source.find('\n', at);
    } else if (!is_quote(source[at])) {
      code += source[at];
    } else if (const std::string triple(3, source[at]); source.substr(at).starts_with(triple)) {
      end = end_of_string(source, at, triple);
      for (const char c : source.substr(at, end - at)) {
        if (c == '\n') code += c;
      }
    } else {
      end = end_of_string(source, at, source.substr(at, 1));
      code += source.substr(at, end - at);
    }
    at = end;
  }
  return code;
}

}  // namespace

std::vector<Line> code_lines(std::string_view source) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (source.starts_with(kByteOrderMark)) source.remove_prefix(kByteOrderMark.size());
  const auto code =
      without_comments(base::replace_all(base::replace_all(source, "\r\n", "\n"), "\r", "\n"));
  std::vector<Line> lines;
  std::string_view rest = code;
  for (std::int64_t number = 1; !rest.empty(); ++number) {
    const auto line = base::take_line(rest);
    if (const auto text = base::trim(line); !text.empty())
      lines.push_back({number, base::is_space(line.front()), std::string(text)});
  }
  return lines;
}

Strings string_literals(std::string_view text) {
  Strings literals;
  for (auto at = text.find_first_of("\"'"); at != kNotFound;) {
    const auto end = end_of_string(text, at, text.substr(at, 1));
    if (end - at >= 2) literals.emplace_back(text.substr(at + 1, end - at - 2));
    at = text.find_first_of("\"'", end);
  }
  return literals;
}

Strings imported_modules(std::string_view line) {
  if (!line.starts_with("import ") && !line.starts_with("from ")) return {};
  const auto words = base::split(line.substr(0, line.find(';')), " \t,()\\");
  const bool has_parent = words.front() == "from";
  if (has_parent && (words.size() < 3 || words[2] != "import")) return {};
  Strings modules;
  std::string prefix;
  if (has_parent) {
    modules.push_back(words[1]);
    prefix = words[1].ends_with('.') ? words[1] : words[1] + '.';
  }
  for (std::size_t index = has_parent ? 3 : 1; index < words.size(); ++index) {
    if (words[index] != "as" && words[index - 1] != "as") modules.push_back(prefix + words[index]);
  }
  return modules;
}

}  // namespace nvcc_guard::pytorch
