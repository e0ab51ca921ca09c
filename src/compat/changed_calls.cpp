#include <array>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/table.hpp"
#include "text_edits.hpp"

namespace nvcc_guard::compat {
namespace {

constexpr std::string_view kShimPrefix = "__nvcc_guard_";
// With their types named, these took const references, and now take rvalues.
constexpr std::array<std::string_view, 2> kMakers{"make_pair", "make_tuple"};

// A name as the toolkit's macros leave it: cuMemAdvise_v2_ptsz.
struct Spelling {
  std::string_view function;
  std::string_view stream_suffix;

  explicit Spelling(std::string_view name) : function(name) {
    if (function.ends_with("_ptsz")) stream_suffix = "_ptsz";
    function = function.substr(0, function.find('_'));
  }
};

// The pattern for the call that begins at this token; empty if it needs none.
std::string_view pattern_at(const Tokens& tokens, std::size_t name, arch::Version version) {
  static const auto kRows = base::read_table("changed_calls");
  const auto before = tokens[name - 1];
  if (!tokens[name].starts_with("cu") || tokens[name + 1] != "(" || before == "." || before == "->")
    return {};
  const Spelling spelling(tokens[name]);
  for (const auto& row : kRows) {
    if (row[0] != spelling.function || version < *arch::Version::parse(row[2])) continue;
    if (!row[3].empty() && version >= *arch::Version::parse(row[3])) continue;
    if (std::to_string(tokens.separators(name + 1).size() - 1) == row[1]) return row[4];
  }
  return {};
}

// C has no overloads, and its builtins can tell a struct from a number.
std::pair<std::string, std::string> conversion(std::string_view name, Language language) {
  if (language != Language::C) return {base::format("{}{}(", kShimPrefix, name), ")"};
  return {
      "__extension__({__auto_type __given=(",
      base::format(");__builtin_choose_expr(__builtin_classify_type(__given)==12,{0}{1}_of_struct,"
                   "{0}{1}_of_number)(__given);}})",
                   kShimPrefix, name)};
}

// The text between two arguments takes the place of the comma or bracket that is there.
void apply_pattern(Tokens& tokens, std::size_t name, std::string_view pattern, Language language) {
  auto text = base::replace_all(pattern, "$0", tokens[name]);
  text = base::replace_all(text, "$s", Spelling(tokens[name]).stream_suffix);
  text = base::replace_all(text, "@", kShimPrefix);
  std::string_view rest = text;
  std::string closing;
  tokens.replace(name, "");
  for (const auto separator : tokens.separators(name + 1)) {
    const auto argument = std::min(rest.find('$'), rest.size());
    auto between = std::exchange(closing, "").append(rest.substr(0, argument));
    rest.remove_prefix(std::min(argument + 2, rest.size()));
    if (rest.starts_with(':')) {
      const auto end = rest.find_first_of(",)");
      const auto [opening, ending] = conversion(rest.substr(1, end - 1), language);
      between += opening;
      closing = ending;
      rest.remove_prefix(end);
    }
    tokens.replace(separator, between);
  }
}

bool is_maker(const Tokens& tokens, std::size_t name) {
  return base::has(kMakers, tokens[name]) && tokens[name + 1] == "<" && tokens[name - 1] == "::" &&
         (tokens[name - 2] == "thrust" || tokens[name - 2] == "std");
}

// CUB's device-wide algorithms ended with a bool that made them synchronise and print. Returns the
// comma before one.
std::size_t debug_argument(const Tokens& tokens, std::size_t name) {
  if (tokens[name - 1] != "::" || !tokens[name - 2].starts_with("Device")) return Tokens::kNone;
  const auto separators = tokens.separators(name + 1);
  if (separators.size() < 7) return Tokens::kNone;
  const auto comma = separators[separators.size() - 2];
  const auto last = tokens[comma + 1];
  const bool is_flag =
      last == "true" || last == "false" || base::contains(base::lower(last), "debug");
  return is_flag && comma + 2 == separators.back() ? comma : Tokens::kNone;
}

// The name by which Repairs knows the call at this token; empty if it has no other form.
std::string changed_function_at(const Tokens& tokens, std::size_t name, arch::Version version) {
  if (!pattern_at(tokens, name, version).empty())
    return std::string(Spelling(tokens[name]).function);
  if (is_maker(tokens, name)) return base::format("{}::{}", tokens[name - 2], tokens[name]);
  if (debug_argument(tokens, name) == Tokens::kNone) return "";
  return base::format("cub::{}::{}", tokens[name - 2], tokens[name]);
}

}  // namespace

Names changed_calls_in(const Tokens& tokens, const Diagnostics& diagnostics,
                       arch::Version version) {
  Names functions;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const auto function = changed_function_at(tokens, at, version);
    if (function.empty()) continue;
    const auto close = tokens.partner(at + 1);
    const auto name = std::string_view(function).substr(function.rfind(':') + 1);
    if (diagnostics.blames_call(name, tokens.line(at),
                                tokens.line(close == Tokens::kNone ? at : close)))
      functions.insert(function);
  }
  return functions;
}

void adapt_calls(Tokens& tokens, const Names& functions, const Surroundings& surroundings) {
  const auto version = surroundings.toolkit.version;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!functions.contains(changed_function_at(tokens, at, version))) continue;
    if (const auto pattern = pattern_at(tokens, at, version); !pattern.empty()) {
      apply_pattern(tokens, at, pattern, surroundings.language);
    } else if (is_maker(tokens, at)) {
      tokens.replace(at, std::string(tokens[at].substr(tokens[at].find('_') + 1)));
    } else {
      tokens.erase(debug_argument(tokens, at), debug_argument(tokens, at) + 1);
    }
  }
}

}  // namespace nvcc_guard::compat
