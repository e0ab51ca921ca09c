#include "nvcc_guard/compat/diagnostics.hpp"

#include "nvcc_guard/base/table.hpp"

namespace nvcc_guard::compat {
namespace {

std::string plain(std::string_view line) {
  std::string result;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const auto rest = line.substr(at);
    if (rest.starts_with("\x1b[")) {
      at = std::min(line.find_first_of("mK", at), line.size());
    } else if (rest.starts_with("\u2018") || rest.starts_with("\u2019")) {
      result += '"';
      at += 2;
    } else if (line[at] != '\n' && line[at] != '\r') {
      const bool in_word = at > 0 && at + 1 < line.size() &&
                           base::is_identifier_char(line[at - 1]) &&
                           base::is_identifier_char(line[at + 1]);
      result += (line[at] == '\'' || line[at] == '`') && !in_word ? '"' : line[at];
    }
  }
  return result;
}

Strings identifiers_in(std::string_view text) {
  Strings words(1);
  for (const char c : text) {
    if (base::is_identifier_char(c)) {
      words.back() += c;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

// With its scopes. The column may be just past it.
std::string_view name_at(std::string_view line, std::size_t column) {
  const auto in_name = [&](std::size_t at) {
    return at < line.size() && (base::is_identifier_char(line[at]) || line[at] == ':');
  };
  if (column >= line.size()) return {};
  auto start = column;
  while (in_name(start - 1)) --start;
  while (in_name(column)) ++column;
  return line.substr(start, column - start);
}

// What follows the position and the severity. Source lines and notes have none.
std::string_view message_of(std::string_view line) {
  if (line.starts_with(' ')) return {};
  const auto label = std::min(line.find(": error"), line.find(": warning"));
  if (label == kNotFound) return {};
  const auto message = line.substr(std::min(line.find(':', label + 1), line.size()));
  return message.substr(0, message.find("did you mean"));
}

// As in a.cu(12): or a.c:12:3:
std::pair<std::string, std::int64_t> place_of(std::string_view line) {
  auto place = line.substr(0, std::min(line.find(": error"), line.find(": warning")));
  place.remove_suffix(
      place.size() -
      std::min(place.ends_with(')') ? place.size() - 1 : place.rfind(':'), place.size()));
  const auto joint = place.find_last_of("(:");
  return {std::string(place.substr(0, joint)),
          base::to_integer(place.substr(joint + 1)).value_or(0)};
}

}  // namespace

Diagnostics::Diagnostics(std::string_view text) {
  static const auto kKinds = base::read_table("error_kinds");
  while (!text.empty()) lines_.push_back(plain(base::take_line(text)));
  for (auto line = lines_.begin(); line != lines_.end(); ++line) {
    const auto message = message_of(*line);
    const auto is = [&](std::string_view kind) {
      return base::any_of(kKinds, [&](const base::Row& row) {
        return row[0] == kind && base::contains(message, row[1]);
      });
    };
    if (is("missing")) {
      misses_.push_back({identifiers_in(message),
                         base::contains(message, " member") || base::contains(message, " field")});
    } else if (is("unnamed") && lines_.end() - line > 2) {
      misses_.push_back({identifiers_in(name_at(*(line + 1), (line + 2)->find('^')))});
    } else if (is("call")) {
      bad_calls_.push_back(*line);
      // gcc names the function in a note where the fault is in one argument.
      for (auto next = line + 1; next != lines_.end() && message_of(*next).empty(); ++next)
        bad_calls_.back() += *next;
    }
  }
}

bool Diagnostics::has_line_with(std::string_view text, std::string_view also) const {
  return base::any_of(lines_, [&](const std::string& line) {
    return base::contains(line, text) && base::contains(line, also);
  });
}

std::vector<std::pair<std::string, std::int64_t>> Diagnostics::places_of(
    std::string_view text) const {
  std::vector<std::pair<std::string, std::int64_t>> places;
  for (const auto& line : lines_) {
    if (base::contains(message_of(line), text)) places.push_back(place_of(line));
  }
  return places;
}

std::string Diagnostics::missing_header() const {
  constexpr std::string_view kLabel = "fatal error: ";
  for (const std::string_view line : lines_) {
    // As in: fatal error C1083: Cannot open include file: "x.h": No such file or directory
    if (const auto code = line.find("error C1083"), name = line.find('"', code); name != kNotFound)
      return std::string(line.substr(name + 1, line.find('"', name + 1) - name - 1));
    const auto label = line.find(kLabel);
    if (label == kNotFound) continue;
    const auto rest = line.substr(label + kLabel.size());
    if (rest.ends_with("\" file not found"))
      return std::string(rest.substr(1, rest.find('"', 1) - 1));
    if (rest.ends_with(": No such file or directory"))
      return std::string(rest.substr(0, rest.rfind(':')));
  }
  return "";
}

bool Diagnostics::blames_call(std::string_view function, std::int64_t first_line,
                              std::int64_t last_line) const {
  return base::any_of(bad_calls_, [&](const std::string& error) {
    const auto number = place_of(error).second;
    return base::contains(error, function) || (first_line <= number && number <= last_line);
  });
}

}  // namespace nvcc_guard::compat
