#include "nvcc_guard/rewrite/launch_bounds.hpp"

#include "nvcc_guard/base/strings.hpp"
#include "nvcc_guard/rewrite/ptx.hpp"

namespace nvcc_guard::rewrite {
namespace {

constexpr std::int64_t kWarpSize = 32;

struct Directive {
  Span span;
  // Of its numbers; 0 if the directive is not there.
  std::int64_t product = 0;
};

Directive find_directive(std::string_view code, Span heading, std::string_view name) {
  const auto text = code.substr(heading.start, heading.size);
  const auto at = text.find(name);
  if (at == kNotFound) return {};
  const auto end =
      std::min(text.find_first_not_of("0123456789, \t", at + name.size()), text.size());
  constexpr std::int64_t kFarPastAnyLimit = 1 << 20;
  std::int64_t product = 1;
  for (const auto& word :
       base::split(text.substr(at + name.size(), end - at - name.size()), ", \t")) {
    const auto factor =
        std::min(base::to_integer(word).value_or(kFarPastAnyLimit), kFarPastAnyLimit);
    product = std::min(product * factor, kFarPastAnyLimit);
  }
  return {{heading.start + at, end - at}, product};
}

std::string_view body_at(std::string_view code, std::size_t open) {
  int depth = 0;
  for (auto at = open; at < code.size(); ++at) {
    depth += static_cast<int>(code[at] == '{') - static_cast<int>(code[at] == '}');
    if (depth == 0) return code.substr(open, at - open);
  }
  return code.substr(open);
}

std::optional<ExcessBound> check_entry(std::string_view code, Span heading, arch::Limits limits) {
  const auto most = find_directive(code, heading, ".maxntid");
  const auto blocks = find_directive(code, heading, ".minnctapersm");
  const auto asked = std::max(most.product, find_directive(code, heading, ".reqntid").product);
  const auto threads = std::max<std::int64_t>((asked + kWarpSize - 1) / kWarpSize, 1) * kWarpSize;
  const auto fitting = std::min<std::int64_t>(limits.blocks, limits.threads / threads);
  const bool none_fits = fitting == 0 && most.product > 0;
  if (blocks.product <= fitting && !none_fits) return std::nullopt;

  const auto words = base::split(code.substr(heading.start, heading.size), " \t\r\n(");
  return ExcessBound{
      .kernel = words.size() > 1 ? words[1] : "",
      .blocks = static_cast<int>(fitting),
      .calls_functions = base::contains_word(body_at(code, heading.start + heading.size), "call"),
      .blocks_directive = blocks.span,
      .threads_directive = none_fits ? most.span : Span{}};
}

}  // namespace

std::vector<ExcessBound> find_excess_bounds(std::string_view ptx, arch::Limits limits) {
  std::vector<ExcessBound> bounds;
  if (!base::contains(ptx, ".minnctapersm") && !base::contains(ptx, ".maxntid")) return bounds;
  const auto code = without_comments(ptx);
  for (auto at = base::find(code, ".entry"); at != kNotFound;
       at = base::find(code, ".entry", at + 1)) {
    const auto end = code.find_first_of("{;", at);
    if (end == kNotFound) break;
    // `.pragma "…";` may stand among the directives; any other semicolon ends a declaration.
    const bool pragma = base::contains(std::string_view(code).substr(at, end - at), ".pragma");
    const auto open = pragma ? std::min(code.find('{', at), code.size()) : end;
    if (auto bound = check_entry(code, {at, open - at}, limits)) bounds.push_back(*bound);
  }
  return bounds;
}

std::string with_bounds(std::string_view ptx, const std::vector<ExcessBound>& bounds) {
  std::string result(ptx);
  // Each edit is padded to its old size, so the other spans stay right.
  const auto overwrite = [&](Span span, std::string text) {
    text.resize(span.size, ' ');
    result.replace(span.start, span.size, text);
  };
  for (const auto& bound : bounds) {
    overwrite(bound.threads_directive, "");
    overwrite(bound.blocks_directive,
              bound.blocks > 0 ? ".minnctapersm " + std::to_string(bound.blocks) : "");
  }
  return result;
}

}  // namespace nvcc_guard::rewrite
