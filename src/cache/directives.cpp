#include "nvcc_guard/cache/directives.hpp"

namespace nvcc_guard::cache {
namespace {

// The directive that starts after a '#'.
Directive read_directive(std::string_view rest) {
  std::string directive;
  for (bool continued = true; continued && !rest.empty();) {
    auto line = base::take_line(rest);
    while (line.ends_with('\n') || line.ends_with('\r')) line.remove_suffix(1);
    continued = line.ends_with('\\');
    directive += line.substr(0, line.size() - (continued ? 1 : 0));
  }
  for (auto open = directive.find("/*"); open != kNotFound; open = directive.find("/*", open)) {
    directive.replace(open, std::min(directive.find("*/", open + 2), directive.size()) + 2 - open,
                      " ");
  }
  const auto text = base::trim(directive);
  const auto name = base::leading_word(text);
  return {std::string(name), std::string(text.substr(name.size()))};
}

}  // namespace

std::string_view line_before(std::string_view text, std::size_t at) {
  const auto start = text.rfind('\n', at) + 1;
  return text.substr(start, at - start);
}

std::vector<Directive> directives_in(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<Directive> directives;
  for (auto hash = text.find('#'); hash != kNotFound; hash = text.find('#', hash + 1)) {
    const auto before = base::trim(line_before(text, hash));
    if (before.empty() || before.ends_with("*/"))
      directives.push_back(read_directive(text.substr(hash + 1)));
  }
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

std::string_view take_token(std::string_view& text) {
  auto length = base::leading_word(text).size();
  if (text.starts_with('"')) length = std::min(text.find('"', 1), text.size() - 1) + 1;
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
