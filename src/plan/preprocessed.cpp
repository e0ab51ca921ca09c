#include "nvcc_guard/plan/preprocessed.hpp"

#include <array>
#include <unordered_set>

namespace nvcc_guard::plan {
namespace {

constexpr auto kNotFound = std::string_view::npos;

constexpr std::array<std::string_view, 3> kSeeTheirPosition{"__builtin_LINE", "__builtin_COLUMN",
                                                            "__builtin_source_location"};

// Reads up to the closing quote. clang writes bytes outside ASCII in octal.
std::string unescape(std::string_view& text) {
  std::string name;
  std::size_t at = 0;
  for (; at < text.size() && text[at] != '"'; ++at) {
    if (text[at] != '\\' || at + 1 == text.size()) {
      name += text[at];
    } else if (base::is_digit(text[++at]) && at + 2 < text.size()) {
      name +=
          static_cast<char>((text[at] - '0') * 64 + (text[at + 1] - '0') * 8 + text[at + 2] - '0');
      at += 2;
    } else {
      name += text[at];
    }
  }
  text.remove_prefix(at);
  return name;
}

// As in: # 12 "file.h" 1 3
std::optional<Region> parse_marker(std::string_view line) {
  const auto quote = line.find(" \"");
  if (!line.starts_with("# ") || quote == kNotFound || quote < 2) return std::nullopt;
  const auto number = base::to_integer(line.substr(2, quote - 2));
  if (!number) return std::nullopt;
  Region region{.marker = line, .text = {}, .first_line = *number};
  auto rest = line.substr(quote + 2);
  region.file = unescape(rest);
  region.opened = rest.starts_with("\" 1");
  region.system_header = rest.find(" 3") != kNotFound;
  return region;
}

// Inside one, blank lines and what looks like a marker are data.
bool has_raw_string_over_lines(std::string_view text) {
  for (auto at = base::find(text, "R\""); at != kNotFound; at = base::find(text, "R\"", at + 2)) {
    auto rest = text.substr(at + 2);
    const auto line = base::take_line(rest);
    const auto open = line.find_first_of("( \"\\");
    if (open == kNotFound || line[open] != '(') continue;
    if (line.find(')' + std::string(line.substr(0, open)) + '"') == kNotFound) return true;
  }
  return false;
}

}  // namespace

std::vector<Region> regions_of(std::string_view preprocessed) {
  std::vector<Region> regions(1);
  std::size_t text_start = 0;
  for (std::size_t at = 0; at < preprocessed.size();) {
    auto rest = preprocessed.substr(at);
    const auto line = base::take_line(rest);
    if (auto region = parse_marker(line)) {
      regions.back().text = preprocessed.substr(text_start, at - text_start);
      regions.push_back(std::move(*region));
      text_start = at + line.size();
    }
    at += line.size();
  }
  regions.back().text = preprocessed.substr(text_start);
  return regions;
}

Strings files_read(const std::vector<Region>& regions) {
  Strings files;
  std::unordered_set<std::string_view> seen;
  for (const auto& region : regions) {
    const bool is_source = files.empty() && !region.marker.empty();
    const bool is_file = (region.opened || is_source) && !region.file.starts_with('<');
    if (is_file && seen.insert(region.file).second) files.push_back(region.file);
  }
  return files;
}

base::Digest digest_without_lines(std::string_view preprocessed,
                                  const std::vector<Region>& regions) {
  const auto appears = [&](std::string_view word) { return base::contains(preprocessed, word); };
  if (base::any_of(kSeeTheirPosition, appears) || has_raw_string_over_lines(preprocessed)) {
    return base::digest_of(preprocessed);
  }
  std::string kept;
  kept.reserve(preprocessed.size());
  const Region* last_with_text = nullptr;
  for (const auto& region : regions) {
    for (auto rest = region.text; !rest.empty();) {
      const auto line = base::trim(base::take_line(rest));
      if (line.empty()) continue;
      // The file shows through __builtin_FILE, and system headers get fewer warnings.
      if (last_with_text == nullptr || last_with_text->file != region.file ||
          last_with_text->system_header != region.system_header) {
        kept.append(region.system_header ? "\n#s" : "\n#u").append(region.file) += '\n';
      }
      last_with_text = &region;
      kept.append(line) += '\n';
    }
  }
  return base::digest_of(kept);
}

}  // namespace nvcc_guard::plan
