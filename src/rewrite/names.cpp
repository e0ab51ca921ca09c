#include "nvcc_guard/rewrite/names.hpp"

#include <array>

namespace nvcc_guard::rewrite {
namespace {

constexpr auto kNone = Tokens::kNone;

// What may stand before an expression or a type.
constexpr std::array<std::string_view, 34> kKeywords{
    "return",   "else",          "case",      "do",        "throw",    "new",         "delete",
    "sizeof",   "goto",          "and",       "or",        "not",      "co_return",   "co_yield",
    "co_await", "__extension__", "using",     "typedef",   "typename", "static",      "extern",
    "inline",   "__inline__",    "__inline",  "constexpr", "register", "mutable",     "friend",
    "virtual",  "public",        "protected", "private",   "operator", "thread_local"};
constexpr std::array<std::string_view, 5> kTypeKeys{"struct", "class", "union", "enum",
                                                    "namespace"};

bool is_qualifier(std::string_view word) {
  return word == "const" || word == "volatile" || word.starts_with("__restrict");
}

// From the end of the last statement up to this brace.
struct Head {
  const Tokens& tokens;
  std::size_t first;
  std::size_t brace;

  Head(const Tokens& all, std::size_t open) : tokens(all), first(open), brace(open) {
    while (first > 0 && tokens[first - 1].find_first_of(";{}") != 0) --first;
  }

  bool has(std::string_view word) const {
    for (auto at = first; at < brace; ++at) {
      if (tokens[at] == word && tokens.parent(at) == tokens.parent(brace)) return true;
    }
    return false;
  }
  bool is_linkage() const { return tokens[brace - 2] == "extern"; }
  // Its names are also those of the scope around it.
  bool is_transparent() const {
    return is_linkage() || tokens[brace - 1] == "namespace" || tokens[brace - 1] == "union" ||
           (has("namespace") && has("inline")) || (has("enum") && !has("class") && !has("struct"));
  }
  bool is_class() const {
    return tokens[brace - 1] != ")" && (has("struct") || has("class") || has("union"));
  }
};

// Whether a type that begins a declaration ends at this token.
bool ends_leading_type(const Tokens& tokens, std::size_t at, bool in_parameters) {
  while (true) {
    if (tokens[at] == ">") at = tokens.template_name(at);
    if (!tokens.is_name(at) || base::has(kKeywords, tokens[at])) return false;
    if (tokens[at - 1] != "::") break;
    at -= 2;
  }
  const auto before = tokens[at - 1];
  if (tokens.is_name(at - 1)) return before != "return" && before != "case";
  return before.empty() || before.find_first_of(in_parameters ? "(," : ";{}:)>") == 0;
}

std::size_t scope_of(const Tokens& tokens, std::size_t declaration) {
  auto open = tokens.parent(declaration);
  while (tokens[open] == "{" && Head(tokens, open).is_transparent()) open = tokens.parent(open);
  return open;
}

bool is_named_by_using(const Tokens& tokens, std::string_view name) {
  return base::any_of(tokens.named("using"), [&](std::size_t at) {
    while (at < tokens.size() && tokens[at] != ";" && tokens[at] != name) ++at;
    return tokens[at] == name;
  });
}

// Parameters, and a loop's variables, last to the end of the body or the statement that follows.
std::size_t end_of_scope(const Tokens& tokens, std::size_t open) {
  auto at = tokens.partner(open);
  if (tokens[open] == "{") return at;
  while (at < tokens.size() && tokens[at] != ";" && tokens[at] != "{") ++at;
  return tokens[at] == "{" ? tokens.partner(at) : at;
}

bool may_be_visible(const Tokens& tokens, std::size_t declaration, std::size_t use) {
  const auto scope = scope_of(tokens, declaration);
  if (is_global(tokens, declaration) || (scope < use && use < end_of_scope(tokens, scope)))
    return true;
  if (tokens[scope] != "{") return false;
  const Head owner(tokens, scope);
  for (auto open = tokens.parent(use); open != kNone; open = tokens.parent(open)) {
    const Head around(tokens, open);
    if (owner.has("namespace") && around.has(tokens[scope - 1])) return true;
    // A member that is defined outside its class, or a class with a base.
    if (owner.is_class() && (around.has("::") || around.has(":")) &&
        outermost_body(tokens, open) == kNone)
      return true;
  }
  return false;
}

}  // namespace

bool is_member(const Tokens& tokens, std::size_t at) {
  const auto before = tokens[tokens[at - 1] == "template" ? at - 2 : at - 1];
  return before == "." || before == "->";
}

std::string qualifier_of(const Tokens& tokens, std::size_t at) {
  if (tokens[at - 1] != "::") return "";
  const auto scope = tokens[at - 2] == ">" ? tokens.template_name(at - 2) : at - 2;
  if (!tokens.is_name(scope) || base::has(kKeywords, tokens[scope]) || is_qualifier(tokens[scope]))
    return "::";
  const auto outer = qualifier_of(tokens, scope);
  return (outer.empty() || outer == "::" ? "" : outer + "::") + std::string(tokens[scope]);
}

bool is_declaration(const Tokens& tokens, std::size_t at) {
  const auto next = tokens[at + 1];
  const auto open = tokens.parent(at);
  auto before = at - 1;
  if (base::has(kTypeKeys, tokens[before]))
    return next == "{" || next == ":" || next == ";" || next == "=";
  if (tokens[before] == "using") return next == "=";
  if (tokens[open] == "{" && (tokens[before] == "," || tokens[before] == "{") &&
      Head(tokens, open).has("enum"))
    return true;
  // As in: int a, b;
  if (tokens[before] == ",")
    return (open == kNone ||
            (tokens[open] == "{" && tokens[tokens.partner(open) - 1].find_first_of(";}") == 0 &&
             tokens[open - 1] != "=")) &&
           next.find_first_of(";,=[") == 0;
  // As in: int (*f)(int)
  if (tokens[before] == "*" && tokens[before - 1] == "(")
    return next == ")" && tokens[at + 2] == "(";
  while (is_qualifier(tokens[before])) --before;
  if (tokens.is_name(before))
    return !base::has(kKeywords, tokens[before]) && !base::has(kTypeKeys, tokens[before]);
  if (tokens[before] == "}") return next == ";";
  while (tokens[before] == "*" || tokens[before] == "&" || is_qualifier(tokens[before])) --before;
  const bool in_parameters = tokens[open] == "(";
  return (before + 1 < at || tokens[before] == ">") && !(in_parameters && next == "(") &&
         ends_leading_type(tokens, before, in_parameters);
}

Tokens::Indices declarations_of(const Tokens& tokens, std::string_view name) {
  auto found = tokens.named(name);
  std::erase_if(found, [&](std::size_t at) { return !is_declaration(tokens, at); });
  return found;
}

bool is_global(const Tokens& tokens, std::size_t declaration) {
  auto scope = scope_of(tokens, declaration);
  // The brackets around a pointer to a function are no scope.
  if (tokens[declaration - 1] == "*" && scope + 2 == declaration) scope = scope_of(tokens, scope);
  if (scope == kNone) return true;
  return tokens[scope] == "{" && Head(tokens, scope).has("namespace") &&
         is_named_by_using(tokens, tokens[scope - 1]);
}

bool means_nothing_own(const Tokens& tokens, std::size_t at) {
  const auto qualifier = qualifier_of(tokens, at);
  if (is_member(tokens, at) || (!qualifier.empty() && qualifier != "::")) return false;
  return !base::any_of(declarations_of(tokens, tokens[at]), [&](std::size_t declaration) {
    return qualifier.empty() ? declaration == at || may_be_visible(tokens, declaration, at)
                             : scope_of(tokens, declaration) == kNone;
  });
}

bool uses_namespace(const Tokens& tokens, std::string_view name) {
  return base::any_of(tokens.named(name), [&](std::size_t at) {
    const auto keyword = tokens[at - 1] == "::" ? at - 2 : at - 1;
    return tokens[keyword] == "namespace" && tokens[keyword - 1] == "using" &&
           tokens[at + 1] == ";";
  });
}

std::size_t arguments_of(const Tokens& tokens, std::size_t name) {
  auto at = name + 1;
  for (int depth = 0; (depth > 0 || tokens[at] == "<") && at < tokens.size(); ++at) {
    if (tokens[at].find_first_of(";{}") == 0) return kNone;
    depth += static_cast<int>(tokens[at] == "<") - static_cast<int>(tokens[at] == ">");
    if (tokens[at] == "(") at = std::min(tokens.partner(at), tokens.size());
  }
  return tokens[at] == "(" && tokens.partner(at) != kNone ? at : kNone;
}

Tokens::Indices calls_on_line(const Tokens& tokens, std::string_view file, std::int64_t line) {
  Tokens::Indices calls;
  const auto all = tokens.on_line(file, line);
  for (const auto at : all) {
    if (tokens.is_name(at) && arguments_of(tokens, at) != kNone) calls.push_back(at);
  }
  if (all.empty()) return calls;
  const auto first = all.front();
  auto open = tokens[first] == ")" ? tokens.partner(first) : tokens.parent(first);
  if (tokens[first] == "(") open = first;
  for (; tokens[open] == "("; open = tokens.parent(open)) {
    const auto name = tokens[open - 1] == ">" ? tokens.template_name(open - 1) : open - 1;
    if (tokens.is_name(name)) calls.push_back(name);
  }
  return calls;
}

std::size_t outermost_body(const Tokens& tokens, std::size_t at) {
  auto body = kNone;
  for (auto open = tokens.parent(at); open != kNone; open = tokens.parent(open)) {
    if (tokens[open] != "{") continue;
    const Head head(tokens, open);
    if (!head.is_linkage() && !head.has("namespace")) body = open;
  }
  return body;
}

}  // namespace nvcc_guard::rewrite
