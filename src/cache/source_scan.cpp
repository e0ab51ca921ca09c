#include "nvcc_guard/cache/source_scan.hpp"

#include <array>

#include "nvcc_guard/base/path.hpp"

namespace nvcc_guard::cache {
namespace {

constexpr std::array<std::string_view, 3> kClockMacros{"__TIME__", "__DATE__", "__TIMESTAMP__"};
constexpr std::array<std::string_view, 5> kAssemblerInputs{
    ".incbin", R"(.include \")", R"(.include\")", R"(.include ")", R"(.include")"};
constexpr std::array<std::string_view, 6> kHeaderEndings{".h*",  ".cu*", ".in*",
                                                         ".def", ".tcc", ".ipp"};

std::string_view line_before(std::string_view text, std::size_t at) {
  const auto start = text.rfind('\n', at) + 1;
  return text.substr(start, at - start);
}

// Only the plainest comments are passed over: a doubt costs a cache hit, never a right result.
bool appears_in_code(std::string_view text, std::string_view part) {
  for (auto at = base::find(text, part); at != kNotFound; at = base::find(text, part, at + 1)) {
    if (!base::trim(line_before(text, at)).starts_with("//")) return true;
  }
  return false;
}

// The directive that starts after a '#'.
Directive read_directive(std::string_view rest) {
  std::string directive;
  for (bool continued = true; continued && !rest.empty();) {
    auto line = base::take_line(rest);
    while (line.ends_with('\n') || line.ends_with('\r')) line.remove_suffix(1);
    continued = line.ends_with('\\');
    directive += line.substr(0, line.size() - (continued ? 1 : 0));
  }
  for (auto open = directive.find("/*"); open != kNotFound; open = directive.find("/*", open)) {
    directive.replace(open, std::min(directive.find("*/", open + 2), directive.size()) + 2 - open,
                      " ");
  }
  const auto text = base::trim(directive);
  const auto name = base::leading_word(text);
  return {std::string(name), std::string(text.substr(name.size()))};
}

// Adds the header that `text` begins with, if it does.
bool add_header(SourceScan& scan, std::string_view text) {
  text = base::trim(text);
  if (!text.starts_with('"') && !text.starts_with('<')) return false;
  const bool quoted = text.front() == '"';
  const auto end = text.find(quoted ? '"' : '>', 1);
  if (end == kNotFound || end == 1) return false;
  (quoted ? scan.quoted : scan.angled).emplace_back(text.substr(1, end - 1));
  return true;
}

// The operator, or a library's wrapper of it.
bool ends_with_has_include(std::string_view text) {
  const auto callee = base::lower(base::trim(text));
  return callee.ends_with("has_include") || callee.ends_with("has_include_next");
}

// Whether an operand in the body of the macro that `head` begins changes with each call.
bool uses_parameter(std::string_view operand, std::string_view head) {
  auto parameters = head.substr(std::min(head.find('('), head.size()));
  while (!parameters.empty()) {
    const auto name = base::leading_word(parameters);
    if (!name.empty() && base::contains_word(operand, name)) return true;
    parameters.remove_prefix(std::max<std::size_t>(name.size(), 1));
  }
  return base::contains_word(operand, "__VA_ARGS__");
}

// __has_include is often behind a macro of another name, so any call with a header's name counts.
void add_tested_headers(SourceScan& scan, std::string_view text, std::string_view head = "") {
  for (auto open = text.find('('); open != kNotFound; open = text.find('(', open + 1)) {
    const auto operand = base::trim(text.substr(open + 1, text.find(')', open) - open - 1));
    const bool named = add_header(scan, text.substr(open + 1));
    if (operand.empty() || !ends_with_has_include(text.substr(0, open))) continue;
    scan.computes_header_names = scan.computes_header_names || !named;
    if (!uses_parameter(operand, head)) {
      if (!named) scan.computed_tests.emplace_back(operand);
    } else if (operand != base::leading_word(operand) && !operand.starts_with('"')) {
      // More than a wrapper: only a call of this macro gives the name.
      scan.computed_tests.emplace_back(head);
    }
  }
}

void add_macro_value(SourceScan& scan, std::string_view definition) {
  definition = base::trim(definition);
  if (base::contains(definition, "has_include") || base::contains(definition, "HAS_INCLUDE")) {
    auto head = base::leading_word(definition);
    if (definition.substr(head.size()).starts_with('('))
      head = definition.substr(0, definition.find(')') + 1);
    add_tested_headers(scan, definition.substr(head.size()), head);
  }
  const auto value =
      base::trim(definition.substr(std::min(definition.find_first_of(" \t"), definition.size())));
  const auto ending = base::extension(value.substr(0, value.find('"', 1)));
  const auto is_ending = [&](std::string_view pattern) { return base::matches(pattern, ending); };
  if (value.starts_with('<') || base::any_of(kHeaderEndings, is_ending)) add_header(scan, value);
}

void scan_directive(SourceScan& scan, const Directive& directive) {
  const auto& [name, rest] = directive;
  if (is_include(name)) {
    if (!add_header(scan, rest)) scan.computes_header_names = true;
  } else if (name == "if" || name == "elif") {
    add_tested_headers(scan, rest);
  } else if (name == "define") {
    add_macro_value(scan, rest);
  } else if (name == "embed") {
    scan.embeds_files = true;
  }
}

}  // namespace

bool has_assembler_input(std::string_view text) {
  // One quick pass settles it for nearly every file.
  return base::contains(text, ".inc") &&
         base::any_of(kAssemblerInputs, [&](auto part) { return appears_in_code(text, part); });
}

std::vector<Directive> directives_in(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<Directive> directives;
  for (auto hash = text.find('#'); hash != kNotFound; hash = text.find('#', hash + 1)) {
    const auto before = base::trim(line_before(text, hash));
    if (before.empty() || before.ends_with("*/"))
      directives.push_back(read_directive(text.substr(hash + 1)));
  }
  return directives;
}

bool is_include(std::string_view directive_name) {
  return directive_name == "include" || directive_name == "include_next" ||
         directive_name == "import";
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
