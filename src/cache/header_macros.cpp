#include "nvcc_guard/cache/header_macros.hpp"

namespace nvcc_guard::cache {
namespace {

constexpr std::size_t kMostSpellings = 256;
constexpr std::size_t kDeepestMacro = 8;

}  // namespace

Strings HeaderMacros::read(std::string_view text) {
  Strings operands;
  for (const auto& [name, rest] : directives_in(text)) {
    const auto operand = base::trim(rest);
    if (is_include(name) && !names_a_header(operand)) operands.push_back(before_comment(operand));
    if (name == "define") define(definition_in(rest));
  }
  return operands;
}

void HeaderMacros::define(const Definition& macro) {
  // One with parameters is never expanded here, since a call is refused.
  if (macro.parameters.empty())
    definitions_[std::string(macro.name)].insert(before_comment(macro.body));
}

std::optional<Strings> HeaderMacros::meanings_of(const std::string& token, Strings active) const {
  // Compilers differ in what they make of a space within brackets.
  if (token == "(" || token == "#" || base::is_space(token.front())) return std::nullopt;
  const auto defined = definitions_.find(token);
  const bool known = defined != definitions_.end();
  if (token.starts_with("__CUDA") || (token.starts_with('_') && !known)) return std::nullopt;
  Strings meanings{token};
  if (!known || base::has(active, token)) return meanings;
  active.push_back(token);
  for (const auto& definition : defined->second) {
    const auto expanded = expand(definition, active);
    if (!expanded) return std::nullopt;
    base::append(meanings, *expanded);
  }
  return meanings;
}

std::optional<Strings> HeaderMacros::expand(std::string_view text, const Strings& active) const {
  // An empty one may be -DNAME, which is 1.
  if (text.empty() || active.size() > kDeepestMacro) return std::nullopt;
  Strings spellings{""};
  while (!text.empty()) {
    const auto meanings = meanings_of(std::string(take_token(text)), active);
    if (!meanings || meanings->size() * spellings.size() > kMostSpellings) return std::nullopt;
    if (meanings->size() == 1) {
      for (auto& spelling : spellings) spelling += meanings->front();
      continue;
    }
    Strings longer;
    for (const auto& start : spellings) {
      for (const auto& meaning : *meanings) longer.push_back(start + meaning);
    }
    spellings = std::move(longer);
  }
  return spellings;
}

std::optional<Strings> HeaderMacros::headers_for(std::string_view operand) const {
  auto spellings = expand(operand, {});
  // With any other, the directive was skipped or the compile failed.
  if (spellings) std::erase_if(*spellings, [](const auto& one) { return !names_a_header(one); });
  return spellings;
}

}  // namespace nvcc_guard::cache
