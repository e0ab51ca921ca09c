#include <array>

#include "nvcc_guard/base/table.hpp"
#include "parsers.hpp"

namespace nvcc_guard::diag {
namespace {

struct Captures {
  std::string_view subject;
  std::string_view scope;
};

// Each gap takes as little as it can, so the time is linear.
std::optional<Captures> capture(std::string_view text, std::string_view pattern) {
  Captures captures;
  std::string_view* gap = nullptr;
  while (true) {
    const auto end = std::min(pattern.find_first_of("*<"), pattern.size());
    const auto at = pattern.empty() ? text.size() : text.find(pattern.substr(0, end));
    if (at == kNotFound) return std::nullopt;
    if (gap != nullptr) *gap = text.substr(0, at);
    if (end == pattern.size()) return captures;
    text.remove_prefix(at + end);
    pattern.remove_prefix(end);
    gap = pattern.starts_with("<scope>") ? &captures.scope : &captures.subject;
    if (pattern.starts_with('*')) gap = nullptr;
    pattern.remove_prefix(gap == nullptr ? 1 : pattern.find('>') + 1);
  }
}

// The components of the name in a declaration or a type: "int a::b<c>::f(int)" gives a, b and f.
Strings components_of(std::string_view text) {
  std::string bare;
  int depth = 0;
  for (const char c : text) {
    if (depth == 0 && (c == '(' || c == '[')) break;
    depth += static_cast<int>(c == '<');
    if (depth == 0) bare += c;
    depth -= static_cast<int>(c == '>' && depth > 0);
  }
  const auto words = base::split(bare, " *&");
  auto parts = words.empty() ? Strings{} : base::split(words.back(), ":");
  // The inline namespaces of Thrust, CUB and the C++ libraries are not what a program writes.
  constexpr std::array<std::string_view, 6> kInline{"THRUST_*", "CUB_*", "_V_*",
                                                    "__cxx11",  "__1",   "__4"};
  for (auto index = parts.size(); index-- > 1;) {
    if (base::any_of(kInline, [&](auto name) { return base::matches(name, parts[index]); }))
      parts.erase(parts.begin() + static_cast<std::ptrdiff_t>(index));
  }
  return parts;
}

void take_name(Diagnostic& diagnostic, const Captures& captures) {
  const auto name = captures.subject;
  const bool is_symbol = !name.empty() && !base::is_identifier_char(name.front()) && name[0] != ':';
  if (is_symbol || base::contains_word(name, "operator")) {
    diagnostic.subject = "operator";
    return;
  }
  auto parts = components_of(name);
  if (parts.empty()) return;
  diagnostic.subject = parts.back();
  parts.pop_back();
  diagnostic.scope =
      base::join(captures.scope.empty() ? parts : components_of(captures.scope), "::");
  const bool global = name.starts_with("::") || base::contains(diagnostic.message, " global ");
  if (diagnostic.scope.empty() && global) diagnostic.scope = "::";
}

}  // namespace

bool has_parts(std::string_view text, std::string_view pattern) {
  for (const auto& part : base::split(pattern, "*")) {
    const auto at = base::find(text, part);
    if (at == kNotFound) return false;
    text.remove_prefix(at + part.size());
  }
  return true;
}

bool has_kind(const Diagnostics& diagnostics, Kind kind) {
  return base::any_of(diagnostics, [&](const Diagnostic& one) { return one.kind == kind; });
}

bool fits_name(std::string_view name, std::string_view pattern) {
  return has_parts('^' + std::string(name) + '$', '^' + std::string(pattern) + '$');
}

bool is_about(const Diagnostic& diagnostic, std::string_view patterns) {
  return base::any_of(base::split(patterns, " "), [&](const std::string& pattern) {
    return fits_name(diagnostic.subject, pattern);
  });
}

void classify(Diagnostic& diagnostic) {
  static const auto kRows = base::read_table("diagnostics");
  // What follows is another name.
  const auto message =
      std::string_view(diagnostic.message).substr(0, diagnostic.message.find("; did you mean"));
  for (const auto& row : kRows) {
    const auto captures =
        row["tool"] == name_of(diagnostic.tool) ? capture(message, row["words"]) : std::nullopt;
    if (!captures) continue;
    const auto kind = diagnostic.kind = kind_named(row["kind"]).value();
    if (kind == Kind::MissingHeader || kind == Kind::MissingLibrary || kind == Kind::TargetTooLow) {
      diagnostic.subject = captures->subject;
    } else {
      take_name(diagnostic, *captures);
    }
    return;
  }
}

}  // namespace nvcc_guard::diag
