// Device functions under their first names, such as saturate, which programs also define
// themselves. A call that the program's own function takes today stays that function's.
#include <array>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/repair/hook.hpp"
#include "nvcc_guard/rewrite/names.hpp"

namespace nvcc_guard::repairs {
namespace {

using rewrite::Tokens;

constexpr std::array<std::string_view, 8> kIntegers{"int",  "unsigned", "long", "short",
                                                    "char", "bool",     "uint", "size_t"};

// What the program's own global declarations of a name show.
struct OwnOverloads {
  bool exist = false;
  // One is no function, a template, or may take any number: the toolkit's would compete with it.
  bool compete = false;
  bool take_integers = false;
  // One for a vector of floats calls the name again, for each of its parts.
  bool extend = false;
  // The numbers of brackets and commas in the calls that they take.
  std::set<std::size_t> arities;

  OwnOverloads(const Tokens& tokens, std::string_view name) {
    for (const auto at : rewrite::declarations_of(tokens, name)) {
      if (rewrite::is_global(tokens, at)) read(tokens, at);
    }
  }

  // The program has no version for floats and needs one, so it has relied on the toolkit's.
  bool rely_on_toolkit() const { return extend && !compete; }

 private:
  void read(const Tokens& tokens, std::size_t at) {
    exist = true;
    const auto close = tokens[at + 1] == "(" ? tokens.partner(at + 1) : Tokens::kNone;
    auto first = at;
    while (first > 0 && tokens[first - 1].find_first_of(";{}") != 0) --first;
    compete = compete || close == Tokens::kNone || tokens[first] == "template" || close == at + 2;
    auto count = tokens.separators(at + 1).size();
    arities.insert(count);
    bool of_integers = false;
    for (auto word = at + 2; word < close && close != Tokens::kNone; ++word) {
      const auto type = tokens[word].substr(0, tokens[word].find_last_not_of("1234") + 1);
      if (type == "=") arities.insert(--count);
      const bool is_vector = type != tokens[word];
      of_integers = of_integers || base::has(kIntegers, type);
      take_integers = take_integers || (base::has(kIntegers, type) && !is_vector);
      compete = compete || ((type == "float" || type == "double") && !is_vector) ||
                is_alias(tokens, word);
    }
    const auto inside = [&](std::size_t use) {
      return close + 1 < use && use < tokens.partner(close + 1);
    };
    extend = extend || (!of_integers && tokens[close + 1] == "{" &&
                        base::any_of(tokens.named(tokens[at]), inside));
  }

  // It may stand for a number.
  static bool is_alias(const Tokens& tokens, std::size_t word) {
    if (!tokens.is_name(word) || tokens[word + 1].find_first_of(",)=") == 0) return false;
    return tokens[word].ends_with("_t") ||
           base::any_of(rewrite::declarations_of(tokens, tokens[word]), [&](std::size_t at) {
             return tokens[at - 1] == "using" || (tokens[at + 1] == ";" && tokens[at - 1] != "}");
           });
  }
};

class OldIntrinsics : public repair::Hook {
  void match(const repair::Match& match) const override {
    const auto& tokens = match.tokens();
    const OwnOverloads own(tokens, match.name);
    // Only the program's own function can be called wrongly.
    if (!own.exist && match.diagnostic.kind == diag::Kind::BadCall) return;
    if (own.rely_on_toolkit() || !(own.compete || own.take_integers)) return match.add();
    auto calls = match.uses();
    std::erase_if(calls, [&](std::size_t at) {
      return rewrite::is_member(tokens, at) || rewrite::is_declaration(tokens, at) ||
             rewrite::qualifier_of(tokens, at).size() > 2;
    });
    // An error that names no function may be about another call on the line.
    if (match.diagnostic.kind == diag::Kind::BadCall && match.diagnostic.subject.empty())
      std::erase_if(calls, [&](std::size_t at) {
        return own.arities.contains(tokens.separators(at + 1).size());
      });
    if (calls.empty()) return;
    if (match.context().input == repair::Input::Nvrtc) {
      match.refuse(
          base::format("{0} was removed in {1}, and the program has a {0} of its own; write the "
                       "toolkit's with leading underscores",
                       match.name, match.rule.version));
    } else if (const auto call = match.blamed_among(calls); call != Tokens::kNone) {
      match.add_at(call, "__nvcc_guard_intrinsics::" + match.name);
    }
  }

  // The program's own overload keeps the compiler from missing the name.
  void inspect(const repair::Repair& repair, repair::Review& review) const override {
    if (review.known.of(repair).empty()) return;
    const auto& tokens = review.sources.source(review.sources.pipelines().back()).program();
    const auto& rule = repair.rules.front();
    for (const auto& name : rule.trigger.subjects) {
      const OwnOverloads own(tokens, name);
      if (own.rely_on_toolkit()) {
        review.add({&rule, name});
      } else if (own.take_integers && !own.compete) {
        review.findings.push_back(
            {policy::Severity::Warning, "own-intrinsic",
             base::format("the program's own {0} takes every call of that name; before {1}, the "
                          "toolkit's took those that fitted it better, so check the calls",
                          name, rule.version),
             true, "", name});
      }
    }
  }
};

}  // namespace

const repair::Hook& old_intrinsics_hook() {
  static const OldIntrinsics kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
