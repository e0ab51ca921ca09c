#include <array>

#include "nvcc_guard/base/format.hpp"
#include "text_edits.hpp"

namespace nvcc_guard::compat {
namespace {

constexpr auto kNone = Tokens::kNone;
constexpr std::array<std::string_view, 14> kKeywords{
    "return", "if",  "else",   "while", "do",  "for", "switch",
    "case",   "not", "sizeof", "throw", "and", "or",  "__extension__"};

bool is_operand(const Tokens& tokens, std::size_t at) {
  return tokens.is_name(at) && !base::has(kKeywords, tokens[at]);
}

// The template's name, if this > closes its arguments.
std::size_t template_name(const Tokens& tokens, std::size_t close) {
  int depth = 0;
  for (auto at = close; at < tokens.size(); --at) {
    const auto text = tokens[at];
    depth += static_cast<int>(text == ">") - static_cast<int>(text == "<");
    if (depth == 0) return is_operand(tokens, at - 1) ? at - 1 : kNone;
    if (text.find_first_of(";{}()=?|") == 0 || text == "&&") break;
  }
  return kNone;
}

// The token before an opening bracket, if the brackets apply to it.
std::size_t subject_of(const Tokens& tokens, std::size_t open) {
  const auto before = tokens[open - 1];
  if (is_operand(tokens, open - 1) || before == "]") return open - 1;
  // Before (, a ) more likely ends a cast or a condition than a function.
  if (before == ")" && tokens[open] == "[") return open - 1;
  return before == ">" && tokens[open] == "(" ? template_name(tokens, open - 1) : kNone;
}

// Where the postfix expression that ends at this token begins.
std::size_t start_of_object(const Tokens& tokens, std::size_t at) {
  while (true) {
    if (tokens[at] == ")" || tokens[at] == "]") {
      const auto open = tokens.partner(at);
      if (open == kNone) return kNone;
      at = subject_of(tokens, open);
      if (at == kNone) return open;
      continue;
    }
    if (!is_operand(tokens, at)) return kNone;
    if (tokens[at - 1] == "template") --at;
    const auto joint = tokens[at - 1];
    if (joint != "." && joint != "->" && joint != "::") return at;
    const auto scope = tokens[at - 2] == ">" ? template_name(tokens, at - 2) : at - 2;
    if (joint == "::" && !is_operand(tokens, scope)) return at - 1;
    at = scope;
  }
}

std::pair<std::string, std::string> wrapping(std::string_view type, bool pointer,
                                             Language language) {
  const auto* const follow = pointer ? "*" : "";
  if (language != Language::C) return {base::format("__nvcc_guard_{}({}", type, follow), ")."};
  // C has no overloads. The value is a pointer, so that the field can still be assigned to.
  return {
      base::format("__extension__({{__auto_type __object=&{}", follow),
      base::format(
          ";__builtin_choose_expr(__builtin_types_compatible_p(__typeof__(*__object),struct {0}),"
          "__nvcc_guard_{0}_at((const struct {0}*)(const void*)__object),__object);}})->",
          type)};
}

}  // namespace

void wrap_field_reads(Tokens& tokens, const Names& fields, Language language) {
  for (const std::string_view name : fields) {
    const auto type = name.substr(0, name.find(':'));
    const auto field = name.substr(name.rfind(':') + 1);
    for (std::size_t at = 1; at < tokens.size(); ++at) {
      const auto joint = tokens[at - 1];
      if (tokens[at] != field || (joint != "." && joint != "->") || tokens[at + 1] == "(") continue;
      // A read that is passed over stays an error.
      const auto start = start_of_object(tokens, at - 2);
      if (start == kNone) continue;
      auto [opening, closing] = wrapping(type, joint == "->", language);
      tokens.insert_before(start, ' ' + opening);
      tokens.replace(at - 1, closing);
    }
  }
}

}  // namespace nvcc_guard::compat
