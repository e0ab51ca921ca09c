#include "nvcc_guard/cache/source_scan.hpp"

#include <array>

#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/cache/header_tests.hpp"
#include "nvcc_guard/cache/logical_lines.hpp"
#include "nvcc_guard/cache/pasted_names.hpp"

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
    const auto start = text.rfind('\n', at) + 1;
    at = std::min(text.find('\n', at), text.size() - 1);
    const auto line = base::trim(text.substr(start, at + 1 - start));
    // Two slashes begin no comment inside a longer comment or a raw string.
    if (!line.starts_with("//") || base::contains(line, "*/") || base::contains(line, ")\""))
      return true;
  }
  return false;
}

// Adds the header that `text` begins with, if it does.
bool add_header(SourceScan& scan, std::string_view text) {
  text = base::trim(text).substr(0, kLongestHeaderName);
  if (!names_a_header(text)) return false;
  const bool quoted = text.front() == '"';
  const auto end = text.find(quoted ? '"' : '>', 1);
  if (end == kNotFound || end == 1) return false;
  (quoted ? scan.quoted : scan.angled).emplace_back(text.substr(1, end - 1));
  return true;
}

// Any call with a header's name counts, since __has_include is often behind a macro.
void add_tested_headers(SourceScan& scan, std::string_view condition) {
  const auto code_length = condition.find("//");
  for (auto open = condition.find('('); open != kNotFound; open = condition.find('(', open + 1)) {
    const auto operand = base::trim(condition.substr(open + 1, kLongestHeaderName));
    // A /* comment */ may have been cut out of the name.
    if (operand.starts_with('<') && operand.find_first_of(" (") < operand.find('>')) {
      scan.unsure = scan.unsure || open < code_length;
      continue;
    }
    add_header(scan, operand);
  }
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

void add_operator_pieces(SourceScan& scan, const Directive& directive) {
  for (const auto word : words_in(directive)) {
    if (word.size() < kHeaderTestOperator.size() && kHeaderTestOperator.find(word) != kNotFound)
      base::add_unique(scan.operator_pieces, std::string(word));
  }
}

void scan_directive(SourceScan& scan, const Directive& directive) {
  const auto& [name, rest] = directive;
  if (is_include(name)) {
    if (!add_header(scan, rest)) scan.computes_header_names = true;
  } else if (is_condition(name)) {
    add_tested_headers(scan, rest);
    add_operator_pieces(scan, directive);
  } else if (name == "define") {
    add_macro(scan, definition_in(rest));
    add_operator_pieces(scan, directive);
  } else if (name == "embed") {
    scan.embeds_files = true;
  } else if (name == "pragma") {
    // They compare a file's time, and give a header another name.
    const auto is_given = [&](const char* word) {
      return base::contains_word(directive.rest, word);
    };
    scan.unsure = scan.unsure ||
                  (is_given("dependency") && (is_given("GCC") || is_given("clang"))) ||
                  is_given("include_alias");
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
  for (const auto& reading : readings_of(text)) {
    const auto appears = [&](std::string_view part) { return appears_in_code(reading, part); };
    scan.reads_clock = scan.reads_clock || base::any_of(kClockMacros, appears);
    scan.embeds_files = scan.embeds_files || has_assembler_input(reading);
    const auto directives = directives_in_reading(reading);
    if (!directives) {
      scan.unsure = true;
      break;
    }
    for (const auto& directive : *directives) scan_directive(scan, directive);
  }
  return scan;
}

}  // namespace nvcc_guard::cache
