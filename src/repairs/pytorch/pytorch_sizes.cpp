// The numbers of `at::IntList sizes = {a, b};` end with the statement. Older compilers left them in
// place, so such code gave right results. It now compiles and reads something else.
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/repair/hook.hpp"
#include "nvcc_guard/rewrite/names.hpp"

namespace nvcc_guard::repairs {
namespace {

using rewrite::Tokens;

struct Declaration {
  std::size_t first = 0;
  std::size_t semicolon = 0;
};

// Of one local variable, by itself in its statement.
std::optional<Declaration> declaration_at(const Tokens& tokens, std::size_t type) {
  const auto braces = type + (tokens[type + 2] == "=" ? 3 : 2);
  if (!tokens.is_name(type + 1) || tokens[braces] != "{" || tokens.partner(braces) == Tokens::kNone)
    return std::nullopt;
  const auto scope = rewrite::qualifier_of(tokens, type);
  auto first = type - (scope.empty() ? 0 : 2);
  if (tokens[first - 1] == "const") --first;
  const auto before = tokens[first - 1];
  const auto block = tokens.parent(type);
  const auto opener = tokens[block - 1];
  const bool is_pytorchs =
      scope == "at" || scope == "c10" || scope == "torch" ||
      (scope.empty() && rewrite::declarations_of(tokens, tokens[type]).empty());
  const bool is_local = block != Tokens::kNone && tokens[block] == "{" &&
                        (opener == ")" || opener == "]" || opener == "else" || opener == "const");
  const auto semicolon = tokens.partner(braces) + 1;
  if (!is_pytorchs || !is_local || tokens[semicolon] != ";" ||
      (before != ";" && before != "{" && before != "}"))
    return std::nullopt;
  return Declaration{first, semicolon};
}

class PytorchSizes : public repair::Hook {
  void inspect(const repair::Repair& repair, repair::Review& review) const override {
    const auto is_for_pytorch = [](const repair::Fix& fix) { return fix.rule->trigger.pytorch; };
    if (!base::any_of(review.known.fixes, is_for_pytorch) &&
        !base::any_of(review.more.fixes, is_for_pytorch))
      return;
    const auto* source = review.pytorch_source();
    const auto& rule = repair.rules.front();
    for (const auto& name : source == nullptr ? Strings{} : rule.trigger.subjects) {
      const auto& tokens = source->program();
      const auto dangles = [&](std::size_t at) { return declaration_at(tokens, at).has_value(); };
      if (base::any_of(tokens.named(name), dangles)) review.add({&rule, name});
    }
  }

  // The braces go to a variable of ours, and the program's is made from that.
  void edit_text(const repair::Use& use, const rewrite::Source& source,
                 rewrite::Edits& edits) const override {
    const auto& tokens = source.program();
    for (const auto* fix : use.fixes) {
      for (const auto at : tokens.named(fix->subject)) {
        const auto found = declaration_at(tokens, at);
        if (!found) continue;
        const auto owner = base::format("{}{}", repair::kShimPrefix, tokens[at + 1]);
        edits.erase(tokens, found->first, at);
        edits.replace(tokens[at + 1], "const ::__nvcc_guard_sizes " + owner);
        edits.insert_after(
            tokens[found->semicolon],
            base::format(" {} = {}.view;", tokens.spelling(found->first, at + 2), owner));
      }
    }
  }
};

}  // namespace

const repair::Hook& pytorch_sizes_hook() {
  static const PytorchSizes kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
