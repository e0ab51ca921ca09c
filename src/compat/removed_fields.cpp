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

bool ends_increment(const Tokens& tokens, std::size_t at) {
  return tokens[at] == tokens[at - 1] && (tokens[at] == "+" || tokens[at] == "-");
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
    if (ends_increment(tokens, at)) {
      at -= 2;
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

// C has no overloads, so the object is written out for each case. Only one is evaluated.
std::string choice_by_type(const Tokens& tokens, std::size_t first, std::size_t joint,
                           std::string_view type) {
  std::string object;
  for (auto at = first; at < joint; ++at)
    object.append(tokens[at]).append(tokens.is_name(at) ? " " : "");
  const bool returned = tokens[joint - 1] == ")" && tokens.partner(joint - 1) != first;
  auto address = returned ? base::format("(__typeof__({0})[1]){{{0}}}", object) : '&' + object;
  if (tokens[joint] == "->") address = object;
  return base::format(
      "__builtin_choose_expr(__builtin_types_compatible_p(__typeof__(*{0}),struct {1}),"
      "*__nvcc_guard_{1}_at((const struct {1}*)(const void*){0}),",
      address, type);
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
      const auto opening = language == Language::C ? choice_by_type(tokens, start, at - 1, type)
                                                   : base::format("__nvcc_guard_{}(", type);
      tokens.insert_before(start, ' ' + opening + (joint == "->" ? "*" : ""));
      tokens.replace(at - 1, ").");
    }
  }
}

}  // namespace nvcc_guard::compat
