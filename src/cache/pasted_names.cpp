#include "nvcc_guard/cache/pasted_names.hpp"

#include <unordered_map>

namespace nvcc_guard::cache {

std::vector<std::string_view> words_in(const Directive& directive) {
  const auto macro = directive.name == "define" ? definition_in(directive.rest) : Definition{};
  std::vector<std::string_view> words;
  for (auto rest = macro.name.empty() ? std::string_view(directive.rest) : macro.body;
       !rest.empty() && !rest.starts_with("//");) {
    const auto token = take_token(rest);
    if (base::is_identifier_char(token.front()) && !is_parameter(token, macro))
      words.push_back(token);
  }
  return words;
}

bool can_be_pasted(std::string_view name, const Words& pieces) {
  std::vector<std::size_t> joints{0};
  for (std::size_t end = 1; end <= name.size(); ++end) {
    const auto leads_here = [&](std::size_t start) {
      return end - start < name.size() && pieces.contains(name.substr(start, end - start));
    };
    if (base::any_of(joints, leads_here)) joints.push_back(end);
  }
  return joints.back() == name.size();
}

Words pasteable_words(const std::vector<Directive>& directives) {
  std::unordered_multimap<std::string_view, const Directive*> definitions;
  std::vector<const Directive*> waiting;
  for (const auto& directive : directives) {
    if (is_condition(directive.name)) waiting.push_back(&directive);
    if (directive.name == "define")
      definitions.emplace(definition_in(directive.rest).name, &directive);
  }
  Words words;
  bool pastes = false;
  while (!waiting.empty()) {
    const auto& directive = *waiting.back();
    waiting.pop_back();
    pastes = pastes || base::contains(directive.rest, "##");
    for (const auto word : words_in(directive)) {
      if (!words.emplace(word).second) continue;
      for (auto [one, end] = definitions.equal_range(word); one != end; ++one)
        waiting.push_back(one->second);
    }
  }
  return pastes ? words : Words{};
}

}  // namespace nvcc_guard::cache
