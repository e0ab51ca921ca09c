#include "nvcc_guard/cache/directives.hpp"

#include "nvcc_guard/cache/logical_lines.hpp"

namespace nvcc_guard::cache {
namespace {

// Of the string or character that `text` begins with. A quote that its line does not close stands
// for itself.
std::size_t literal_length(std::string_view text) {
  // Longer than any character, so that a line of digit separators is not searched again and again.
  constexpr std::size_t kLongestCharacter = 12;
  if (text.front() == '\'') text = text.substr(0, kLongestCharacter);
  std::size_t at = 1;
  for (; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == text.front()) return at + 1;
    if (text[at] == '\\') ++at;
  }
  return text.front() == '"' ? std::min(at, text.size()) : 1;
}

// In a header's name, neither a backslash nor /* means anything.
std::size_t header_name_length(std::string_view text) {
  if (!names_a_header(text)) return 0;
  const auto end = text.find_first_of(text.front() == '"' ? "\"\n" : ">\n", 1);
  return end == kNotFound || text[end] == '\n' ? 0 : end + 1;
}

class DirectiveReader {
 public:
  // `text` follows a '#'.
  explicit DirectiveReader(std::string_view text) : rest_(text) {}

  Directive read() {
    skip_blanks();
    Directive directive{std::string(base::leading_word(rest_)), ""};
    rest_.remove_prefix(directive.name.size());
    if (is_include(directive.name)) {
      skip_blanks();
      directive.rest = take(header_name_length(rest_));
    }
    while (!rest_.empty() && rest_.front() != '\n') {
      if (rest_.starts_with("//")) {
        // It may yet be part of a name, as in __has_include(<a//b>).
        directive.rest += take(rest_.find('\n'));
      } else if (skip_comment()) {
        directive.rest += ' ';
      } else if (rest_.starts_with("%:")) {
        take(2);
        directive.rest += '#';
      } else {
        directive.rest += take_token(rest_);
      }
    }
    return directive;
  }

  std::size_t left() const { return rest_.size(); }

 private:
  std::string_view take(std::size_t length) {
    const auto taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool skip_comment() {
    if (!rest_.starts_with("/*")) return false;
    take(std::min(rest_.find("*/", 2), rest_.size()) + 2);
    return true;
  }

  void skip_blanks() {
    do {
      take(rest_.find_first_not_of(" \t\f\v"));
    } while (skip_comment());
  }

  std::string_view rest_;
};

// Whether a comment or a string holds it is not asked, so a directive is never missed.
bool may_begin_directive(std::string_view text, std::size_t at) {
  const auto before = text.substr(0, text.substr(0, at).find_last_not_of(" \t\f\v") + 1);
  return before.empty() || before.ends_with('\n') || before.ends_with("*/");
}

}  // namespace

std::optional<std::vector<Directive>> directives_in_reading(std::string_view text) {
  // Compilers pass over a NUL, and a file full of them is in another encoding.
  if (text.find('\0') != kNotFound) return std::nullopt;
  // True directives do not overlap. False ones, in strings and comments, could without bound.
  std::size_t allowance = 4 * text.size();
  std::vector<Directive> directives;
  for (const std::string_view mark : {"#", "%:"}) {
    for (auto at = text.find(mark); at != kNotFound; at = text.find(mark, at + 1)) {
      if (!may_begin_directive(text, at)) continue;
      DirectiveReader reader(text.substr(at + mark.size()));
      directives.push_back(reader.read());
      const auto length = text.size() - at - reader.left();
      if (length > allowance) return std::nullopt;
      allowance -= length;
    }
  }
  return directives;
}

std::vector<Directive> directives_in(std::string_view text) {
  std::vector<Directive> directives;
  for (const auto& reading : readings_of(text))
    base::append(directives, directives_in_reading(reading).value_or(std::vector<Directive>{}));
  return directives;
}

bool is_include(std::string_view directive_name) {
  return directive_name == "include" || directive_name == "include_next" ||
         directive_name == "import";
}

bool is_condition(std::string_view directive_name) {
  return directive_name == "if" || directive_name == "elif";
}

Definition definition_in(std::string_view rest) {
  rest = base::trim(rest);
  const auto name = base::leading_word(rest);
  rest.remove_prefix(name.size());
  const auto parameters = rest.substr(0, rest.starts_with('(') ? rest.find(')') + 1 : 0);
  return {name, parameters, base::trim(rest.substr(parameters.size()))};
}

bool is_parameter(std::string_view token, const Definition& macro) {
  return token == "__VA_ARGS__" ||
         (base::is_identifier_char(token.front()) && base::contains_word(macro.parameters, token));
}

std::string_view take_token(std::string_view& text) {
  auto length = base::leading_word(text).size();
  if (text.starts_with('"') || text.starts_with('\'')) length = literal_length(text);
  const auto token = text.substr(0, std::max<std::size_t>(length, 1));
  text.remove_prefix(token.size());
  return token;
}

std::string before_comment(std::string_view text) {
  std::string code;
  while (!text.empty() && !text.starts_with("//")) code += take_token(text);
  return std::string(base::trim(code));
}

bool names_a_header(std::string_view text) {
  return text.starts_with('"') || text.starts_with('<');
}

}  // namespace nvcc_guard::cache
