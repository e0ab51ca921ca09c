#include "nvcc_guard/cache/logical_lines.hpp"

namespace nvcc_guard::cache {
namespace {

std::string with_plain_line_ends(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.find('\r') == kNotFound) return std::string(text);
  return base::replace_all(base::replace_all(text, "\r\n", "\n"), "\r", "\n");
}

std::string without_trigraphs(std::string_view text) {
  constexpr std::string_view kSpelt = "=/'()!<>-";
  constexpr std::string_view kMeant = "#\\^[]|{}~";
  std::string result;
  for (auto at = text.find("??"); at != kNotFound && at + 2 < text.size(); at = text.find("??")) {
    const auto which = kSpelt.find(text[at + 2]);
    result += text.substr(0, at);
    result += which == kNotFound ? '?' : kMeant[which];
    text.remove_prefix(at + (which == kNotFound ? 1 : 3));
  }
  return result.append(text);
}

std::string spliced(std::string_view text, std::string_view blanks) {
  std::string result;
  result.reserve(text.size());
  for (auto at = text.find('\\'); at != kNotFound; at = text.find('\\')) {
    const auto end = text.find_first_not_of(blanks, at + 1);
    const bool joins = end != kNotFound && text[end] == '\n';
    result += text.substr(0, joins ? at : at + 1);
    text.remove_prefix(joins ? end + 1 : at + 1);
  }
  return result.append(text);
}

}  // namespace

Strings readings_of(std::string_view text) {
  Strings texts{with_plain_line_ends(text)};
  if (base::contains(texts.front(), "??"))
    base::add_unique(texts, without_trigraphs(texts.front()));
  Strings readings;
  for (const auto& one : texts) {
    for (const auto* blanks : {" \t\f\v", ""}) {
      auto reading = spliced(one, blanks);
      if (!base::has(readings, reading)) readings.push_back(std::move(reading));
    }
  }
  return readings;
}

}  // namespace nvcc_guard::cache
