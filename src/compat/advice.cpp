#include "nvcc_guard/compat/advice.hpp"

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/table.hpp"
#include "nvcc_guard/compat/diagnostics.hpp"

namespace nvcc_guard::compat {
namespace {

// The highest capability that an instruction or an undeclared function asks for; 0 if none does.
arch::Capability capability_needed(const Diagnostics& said) {
  constexpr std::string_view kLabel = "requires .target sm_";
  std::int64_t needed = 0;
  for (const std::string_view line : said.lines()) {
    const auto at = line.find(kLabel);
    const auto rest = at == kNotFound ? "" : line.substr(at + kLabel.size());
    needed =
        std::max(needed, base::to_integer(rest.substr(0, rest.find(" or higher"))).value_or(0));
  }
  for (const auto& row : base::read_table("feature_targets")) {
    for (const auto& pattern : base::split(row[1], " ")) {
      const auto is_it = [&](const std::string& word) { return base::matches(pattern, word); };
      if (base::any_of(said.misses(),
                       [&](const Miss& miss) { return base::any_of(miss.words, is_it); }))
        needed = std::max(needed, base::to_integer(row[0]).value_or(0));
    }
  }
  return static_cast<arch::Capability>(std::min<std::int64_t>(needed, 9999));
}

// Empty unless some of the targets are too low.
std::string fill_in_targets(std::string_view advice, const Diagnostics& said,
                            const arch::Images& images) {
  const auto needed = capability_needed(said);
  arch::Images low;
  Strings others;
  for (const auto& image : images) {
    if (image.source.capability < needed) {
      low.push_back(image);
    } else {
      others.push_back(image.target.text());
    }
  }
  if (low.empty()) return "";
  auto text = base::replace_all(advice, "{needed}", arch::dotted(needed));
  text = base::replace_all(text, "{macro}", std::to_string(10 * needed));
  text = base::replace_all(text, "{low}", arch::names(low));
  return base::replace_all(
      text, "{others}", others.empty() ? arch::dotted(needed) + "+PTX" : base::join(others, ","));
}

}  // namespace

policy::Findings advice_for(std::string_view diagnostics, const arch::Images& images) {
  const Diagnostics said(diagnostics);
  policy::Findings findings;
  for (const auto& row : base::read_table("advice")) {
    const auto has_also = [&](const std::string& also) {
      return said.has_line_with(row[1], base::trim(also));
    };
    if (!base::any_of(row[2].empty() ? Strings{""} : base::split(row[2], ","), has_also)) continue;
    const auto text = base::contains(row[3], "{low}") ? fill_in_targets(row[3], said, images)
                                                      : std::string(row[3]);
    if (!text.empty())
      base::add_unique(findings, {policy::Severity::Error, std::string(row[0]), text});
  }
  return findings;
}

}  // namespace nvcc_guard::compat
