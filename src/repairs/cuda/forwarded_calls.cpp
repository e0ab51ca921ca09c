#include "forwarded_calls.hpp"

#include "../cccl/syntax.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/rewrite/names.hpp"

namespace nvcc_guard::repairs {
namespace {

std::string overload(std::string_view types, std::string_view signature, std::string_view call) {
  return base::format(" template <{0}> static inline auto {1} -> decltype({2}) {{ return {2}; }} ",
                      types, signature, call);
}

std::string overload_for(const std::string& name, std::string call, std::int64_t count) {
  Strings types;
  Strings parameters{"long"};
  for (auto number = 1; number <= count; ++number) {
    types.push_back(base::format("class __A{}", number));
    parameters.push_back(base::format("__A{0}&& __a{0}", number));
    const auto gap = base::format("${}", number);
    const auto start = call.find(gap);
    const auto end = call.find_first_of(",)", start);
    auto argument = base::format("__a{}", number);
    // As in $3:runtime_location.
    if (const auto converter = start + gap.size() + 1; converter < end)
      argument = base::format("{}{}({})", repair::kShimPrefix,
                              call.substr(converter, end - converter), argument);
    call.replace(start, end - start, argument);
  }
  return overload(base::join(types, ", "),
                  base::format("{}({})", name, base::join(parameters, ", ")), call);
}

}  // namespace

bool is_forwarded_call(const rewrite::Tokens& tokens, std::size_t name) {
  return tokens[name + 1] == "(" && tokens[tokens.partner(name + 1) - 1] == "..." &&
         rewrite::means_nothing_own(tokens, name);
}

void adapt_forwarded_calls(const rewrite::Tokens& tokens, const std::string& name,
                           const std::vector<std::pair<std::string, std::int64_t>>& patterns,
                           rewrite::Edits& edits) {
  auto calls = tokens.named(name);
  std::erase_if(calls, [&](std::size_t at) { return !is_forwarded_call(tokens, at); });
  if (calls.empty()) return;
  const auto chooser = base::format("{}choose_{}", repair::kShimPrefix, name);
  const auto adapter = base::format("{}forward_{}", repair::kShimPrefix, name);
  constexpr std::string_view kAll = "static_cast<__A&&>(__a)...";
  // 0 converts better to int than to long.
  auto text =
      overload("class... __A", chooser + "(int, __A&&... __a)", base::format("{}({})", name, kAll));
  for (const auto& [call, count] : patterns) text += overload_for(chooser, call, count);
  text += overload("class... __A", adapter + "(__A&&... __a)",
                   base::format("{}(0, {})", chooser, kAll));
  auto outermost = calls.front();
  while (tokens.parent(outermost) != rewrite::Tokens::kNone) outermost = tokens.parent(outermost);
  edits.insert_before(tokens[cccl::start_of_statement(tokens, outermost)], text);
  for (const auto at : calls) edits.replace(tokens[at], adapter);
}

}  // namespace nvcc_guard::repairs
