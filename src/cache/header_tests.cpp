#include "nvcc_guard/cache/header_tests.hpp"

#include <array>

#include "nvcc_guard/cache/pasted_names.hpp"

namespace nvcc_guard::cache {
namespace {

using Kind = HeaderTest::Kind;

constexpr std::array<std::string_view, 2> kOperators{"__has_include", "__has_include_next"};
// Each costs a pass over all directives.
constexpr std::size_t kMostTesters = 256;

bool may_test(const Directive& directive) {
  return directive.name == "define" || is_condition(directive.name);
}

// What the text after a tester's name gives it.
HeaderTest read_call(std::string_view after, const Definition& macro) {
  after = base::trim(after);
  if (after.empty() && !macro.name.empty() && macro.parameters.empty())
    return {Kind::Wrapper, std::string(macro.name)};
  if (take_token(after) != "(") return {};
  std::string operand;
  bool varies = false;
  while (!after.empty() && !after.starts_with(')')) {
    const auto token = take_token(after);
    if (token == "," || operand.size() > kLongestHeaderName) return {};
    varies = varies || is_parameter(token, macro);
    operand += token;
  }
  operand = std::string(base::trim(operand));
  if (!varies) return {Kind::Operand, operand};
  if (operand != base::leading_word(operand)) return {};
  return {Kind::Wrapper, std::string(macro.name)};
}

// Whether the compiler takes the name as it stands, and so the scan of its file has it.
bool is_plain(const HeaderTest& test, bool may_be_expanded) {
  return test.kind == Kind::Operand && names_a_header(test.text) && !may_be_expanded;
}

std::vector<HeaderTest> tests_by(std::string_view tester, const Directive& directive) {
  std::vector<HeaderTest> tests;
  if (!base::contains_word(directive.rest, tester)) return tests;
  const auto macro = directive.name == "define" ? definition_in(directive.rest) : Definition{};
  const auto code = before_comment(macro.name.empty() ? directive.rest : macro.body);
  const bool always_expanded = !macro.name.empty() || !base::has(kOperators, tester);
  // For each open parenthesis, whether it begins a macro's arguments.
  std::vector<bool> calls;
  std::string_view last_word;
  for (std::string_view rest = code; !rest.empty();) {
    const auto token = take_token(rest);
    if (token == tester && last_word != "defined" && !is_parameter(token, macro)) {
      auto test = read_call(rest, macro);
      if (!is_plain(test, always_expanded || base::has(calls, true)))
        tests.push_back(std::move(test));
    }
    if (token == "(") calls.push_back(!last_word.empty());
    if (token == ")" && !calls.empty()) calls.pop_back();
    if (token != "(" && !base::is_space(token.front())) last_word = base::leading_word(token);
  }
  return tests;
}

}  // namespace

std::vector<HeaderTest> direct_header_tests(const Directive& directive) {
  std::vector<HeaderTest> tests;
  if (!may_test(directive) || !base::contains(directive.rest, kOperators.front())) return tests;
  for (const auto tester : kOperators) base::append(tests, tests_by(tester, directive));
  return tests;
}

void HeaderTests::read(std::string_view text) {
  for (auto& directive : directives_in(text)) {
    if (directive.name == "define") macros_.define(definition_in(directive.rest));
    if (may_test(directive)) directives_.push_back(std::move(directive));
  }
}

std::optional<Strings> HeaderTests::headers() const {
  Strings headers;
  Strings testers(kOperators.begin(), kOperators.end());
  const auto pieces = pasteable_words(directives_);
  // The list grows as wrappers are found.
  for (std::size_t next = 0; next < testers.size(); ++next) {
    if (next == kMostTesters || can_be_pasted(testers[next], pieces)) return std::nullopt;
    for (const auto& directive : directives_) {
      for (const auto& [kind, text] : tests_by(testers[next], directive)) {
        if (kind == Kind::Wrapper) {
          base::add_unique(testers, text);
          continue;
        }
        const auto meant = kind == Kind::Operand ? macros_.headers_for(text) : std::nullopt;
        if (!meant) return std::nullopt;
        base::append(headers, *meant);
      }
    }
  }
  return headers;
}

}  // namespace nvcc_guard::cache
