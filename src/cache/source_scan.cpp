#include "nvcc_guard/cache/source_scan.hpp"

#include <array>

#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/cache/header_tests.hpp"

namespace nvcc_guard::cache {
namespace {

constexpr std::array<std::string_view, 3> kClockMacros{"__TIME__", "__DATE__", "__TIMESTAMP__"};
constexpr std::array<std::string_view, 5> kAssemblerInputs{
    ".incbin", R"(.include \")", R"(.include\")", R"(.include ")", R"(.include")"};
constexpr std::array<std::string_view, 6> kHeaderEndings{".h*",  ".cu*", ".in*",
                                                         ".def", ".tcc", ".ipp"};

// Only the plainest comments are passed over: a doubt costs a cache hit, never a right result.
bool appears_in_code(std::string_view text, std::string_view part) {
  for (auto at = base::find(text, part); at != kNotFound; at = base::find(text, part, at + 1)) {
    if (!base::trim(line_before(text, at)).starts_with("//")) return true;
  }
  return false;
}

// Adds the header that `text` begins with, if it does.
bool add_header(SourceScan& scan, std::string_view text) {
  text = base::trim(text);
  if (!names_a_header(text)) return false;
  const bool quoted = text.front() == '"';
  const auto end = text.find(quoted ? '"' : '>', 1);
  if (end == kNotFound || end == 1) return false;
  (quoted ? scan.quoted : scan.angled).emplace_back(text.substr(1, end - 1));
  return true;
}

// Any call with a header's name counts, since __has_include is often behind a macro.
void add_tested_headers(SourceScan& scan, std::string_view condition) {
  for (auto open = condition.find('('); open != kNotFound; open = condition.find('(', open + 1))
    add_header(scan, condition.substr(open + 1));
}

void add_header_test(SourceScan& scan, const HeaderTest& test) {
  if (test.kind != HeaderTest::Kind::Operand || !test.text.starts_with('<')) {
    scan.computes_header_tests = true;
    return;
  }
  // libstdc++ has one of these, which should not make every compile read its headers again.
  add_header(scan, test.text);
  for (std::string_view rest = test.text; !rest.empty();) {
    const auto word = base::leading_word(take_token(rest));
    if (word.starts_with('_')) scan.computes_header_tests = true;
    if (!word.empty()) scan.expandable_words.emplace_back(word);
  }
}

void add_macro(SourceScan& scan, const Definition& macro) {
  if (macro.parameters.empty()) scan.macro_names.append(macro.name) += ' ';
  const auto value = macro.body;
  const auto ending = base::extension(value.substr(0, value.find('"', 1)));
  const auto is_ending = [&](std::string_view pattern) { return base::matches(pattern, ending); };
  if (value.starts_with('<') || base::any_of(kHeaderEndings, is_ending)) add_header(scan, value);
}

void scan_directive(SourceScan& scan, const Directive& directive) {
  const auto& [name, rest] = directive;
  if (is_include(name)) {
    if (!add_header(scan, rest)) scan.computes_header_names = true;
  } else if (is_condition(name)) {
    add_tested_headers(scan, rest);
  } else if (name == "define") {
    add_macro(scan, definition_in(rest));
  } else if (name == "embed") {
    scan.embeds_files = true;
  }
  for (const auto& test : direct_header_tests(directive)) add_header_test(scan, test);
}

}  // namespace

bool has_assembler_input(std::string_view text) {
  // One quick pass settles it for nearly every file.
  return base::contains(text, ".inc") &&
         base::any_of(kAssemblerInputs, [&](auto part) { return appears_in_code(text, part); });
}

SourceScan scan_source(std::string_view text) {
  SourceScan scan;
  const auto appears = [&](std::string_view part) { return appears_in_code(text, part); };
  scan.reads_clock = base::any_of(kClockMacros, appears);
  scan.embeds_files = has_assembler_input(text);
  for (const auto& directive : directives_in(text)) scan_directive(scan, directive);
  return scan;
}

}  // namespace nvcc_guard::cache
