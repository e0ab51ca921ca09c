// A read of a field that the toolkit's struct has lost becomes a call, which works the value out.
#include <array>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/repair/hook.hpp"
#include "nvcc_guard/rewrite/names.hpp"

namespace nvcc_guard::repairs {
namespace {

using rewrite::Tokens;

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

std::size_t template_name(const Tokens& tokens, std::size_t close) {
  const auto name = tokens.template_name(close);
  return is_operand(tokens, name) ? name : kNone;
}

// As against a cast or a condition: (*function), (object.*member), or an earlier call's arguments.
bool gives_function(const Tokens& tokens, std::size_t close) {
  const auto open = tokens.partner(close);
  if (open == kNone || base::has(kKeywords, tokens[open - 1]) != (tokens[open - 1] == "return"))
    return false;
  if (is_operand(tokens, open - 1) || tokens[open + 1] == "*") return true;
  for (auto at = open + 1; at < close; ++at) {
    if (tokens[at] == "." || tokens[at] == "->" || tokens[at] == "?") return true;
  }
  return false;
}

// The token before an opening bracket, if the brackets apply to it.
std::size_t subject_of(const Tokens& tokens, std::size_t open) {
  const auto before = tokens[open - 1];
  if (is_operand(tokens, open - 1) || before == "]") return open - 1;
  if (before == ")" && (tokens[open] == "[" || gives_function(tokens, open - 1))) return open - 1;
  return before == ">" && tokens[open] != "[" ? template_name(tokens, open - 1) : kNone;
}

// Where the postfix expression that ends at this token begins.
std::size_t start_of_object(const Tokens& tokens, std::size_t at) {
  while (true) {
    if (tokens[at] == ")" || tokens[at] == "]" || tokens[at] == "}") {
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

bool is_in_offsetof(const Tokens& tokens, std::size_t at) {
  return tokens[tokens.parent(at) - 1] == "__builtin_offsetof";
}

// What goes before the object. C has no overloads, and so no way to take a returned struct's
// address.
std::pair<std::string, std::string> wrapper_for(const Tokens& tokens, std::size_t start,
                                                std::size_t joint, std::string_view type,
                                                repair::Input input) {
  const bool by_pointer = tokens[joint] == "->";
  if (input != repair::Input::C) {
    if (by_pointer) return {base::format(" __nvcc_guard_{}(__nvcc_guard_target(", type), "))."};
    return {base::format(" __nvcc_guard_{}(", type), ")."};
  }
  const auto call = base::format(" __nvcc_guard_{}_at(", type);
  const bool returned = tokens[joint - 1] == ")" && tokens.partner(joint - 1) != start;
  if (by_pointer || !returned) return {call + (by_pointer ? "" : "&"), ")->"};
  return {base::format("{}__extension__(struct {}[1]){{", call, type), "})->"};
}

class RemovedFields : public repair::Hook {
  void match(const repair::Match& match) const override {
    const auto& tokens = match.tokens();
    auto reads = match.uses();
    std::erase_if(reads, [&](std::size_t at) {
      return !rewrite::is_member(tokens, at) || tokens[at + 1] == "(";
    });
    const auto read = reads.empty() ? kNone : match.blamed_among(reads);
    if (read != kNone && !is_in_offsetof(tokens, read) &&
        start_of_object(tokens, read - 2) != kNone)
      return match.add_at(read);
    if (read == kNone && !reads.empty()) return;
    const auto modern = match.rule.repair->spellings.find(match.name);
    match.refuse(base::format(
        "{} was removed in {}, and only a read such as object.{} can be repaired; use {}",
        match.subject(), match.rule.version, match.name,
        modern == match.rule.repair->spellings.end() ? match.rule.repair->modern : modern->second));
  }

  void edit_site(const repair::Fix& fix, const Tokens& tokens, std::size_t at,
                 rewrite::Edits& edits, const repair::RepairContext& context) const override {
    const auto start = start_of_object(tokens, at - 2);
    if (start == kNone) return;
    const auto [opening, closing] =
        wrapper_for(tokens, start, at - 1, fix.rule->trigger.scopes.front(), context.input);
    edits.insert_before(tokens[start], opening);
    edits.replace(tokens[at - 1], closing);
  }
};

}  // namespace

const repair::Hook& removed_fields_hook() {
  static const RemovedFields kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
