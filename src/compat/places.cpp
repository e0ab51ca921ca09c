#include "nvcc_guard/compat/places.hpp"

#include <set>

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/table.hpp"
#include "nvcc_guard/compat/ptx.hpp"

namespace nvcc_guard::compat {
namespace {

// From the old word to the modern one.
using Spellings = std::map<std::string, std::string>;

constexpr std::size_t kMostPlaces = 200;

const std::vector<base::Row>& porting_rows() {
  static const auto kRows = base::read_table("porting");
  return kRows;
}

bool row_is_for(const base::Row& row, const policy::Finding& finding) {
  return base::has(base::split(row[0], " "), finding.id);
}

void add_rows(Spellings& spellings, std::string_view table, const policy::Finding& finding) {
  for (const auto& row : base::read_table(table)) {
    if (table == "lost_includes") {
      if (row[0] != finding.subject) continue;
      for (const auto& name : base::split(row[2], " "))
        spellings[name] = base::format("#include <{}>", row[0]);
    } else if (table != "warp_intrinsics" || row[0].starts_with("__")) {
      spellings[std::string(row[0].substr(0, row[0].find('(')))] = row[1];
    }
  }
}

Spellings spellings_for(const policy::Finding& finding) {
  Spellings spellings;
  for (const auto& row : porting_rows()) {
    if (!row_is_for(row, finding)) continue;
    for (const auto& word : base::split(row[1], " ")) {
      if (word.starts_with('@')) {
        add_rows(spellings, word.substr(1), finding);
      } else {
        spellings[word] = base::replace_all(row[2], "{}", word);
      }
    }
  }
  // A finding about one name is about no other.
  const auto name = finding.subject.substr(finding.subject.rfind(':') + 1);
  if (finding.id == "lost-includes" || name.size() < 3 ||
      !std::all_of(name.begin(), name.end(), base::is_identifier_char))
    return spellings;
  const auto known = spellings.find(name);
  return {{name, known == spellings.end() ? porting_hint(finding) : known->second}};
}

// By line, from 1. A stretch between two conditionals is dead if it has code and none was kept.
std::vector<bool> live_lines(std::string_view code, const std::set<std::int64_t>& kept) {
  std::vector<bool> live(1);
  bool has_code = false;
  bool was_kept = false;
  bool continued = false;
  std::size_t number = 0;
  const auto end_stretch = [&] {
    live.resize(number + 1, was_kept || !has_code);
    has_code = was_kept = false;
  };
  while (!code.empty()) {
    const auto line = base::trim(base::take_line(code));
    const bool directive = continued || line.starts_with('#');
    continued = directive && line.ends_with('\\');
    has_code = has_code || (!directive && !line.empty());
    was_kept = kept.contains(static_cast<std::int64_t>(++number)) || was_kept;
    const auto name = line.starts_with('#') ? base::trim(line.substr(1)) : "";
    if (name.starts_with("if") || name.starts_with("el") || name.starts_with("endif"))
      end_stretch();
  }
  end_stretch();
  return live;
}

class SourceFile {
 public:
  SourceFile(std::string path, const std::set<std::int64_t>& kept)
      : path_(std::move(path)), text_(base::read_file(path_).value_or("")), kept_(kept) {}

  void find(const std::string& word, const std::string& modern,
            std::vector<policy::Place>& places) {
    if (!base::contains_word(text_, word)) return;
    if (live_.empty()) {
      code_ = without_comments(text_);
      live_ = live_lines(code_, kept_);
    }
    // Headers and opcodes stand in quotes.
    const auto& text = base::contains(word, ".") ? text_ : code_;
    std::size_t line = 0;
    for (std::string_view rest = text; !rest.empty() && places.size() < kMostPlaces;) {
      ++line;
      if (base::contains_word(base::take_line(rest), word) && live_.at(line))
        places.push_back({path_, static_cast<std::int64_t>(line), word, modern});
    }
  }

 private:
  std::string path_;
  std::string text_;
  const std::set<std::int64_t>& kept_;
  std::string code_;
  std::vector<bool> live_;
};

}  // namespace

std::string porting_hint(const policy::Finding& finding) {
  for (const auto& row : porting_rows()) {
    if (row_is_for(row, finding) && (row[1].empty() || row[1].starts_with('@')))
      return base::replace_all(row[2], "{}", finding.subject);
  }
  return "";
}

void add_places(policy::Findings& findings, const std::vector<Survey>& surveys) {
  std::map<std::string, std::set<std::int64_t>> files;
  for (const auto& survey : surveys) {
    for (const auto& [path, file] : survey.files) {
      if (!file.system_header && base::is_regular_file(path))
        files[path].insert(file.lines.begin(), file.lines.end());
    }
  }
  std::vector<Spellings> spellings;
  for (const auto& finding : findings) spellings.push_back(spellings_for(finding));
  for (const auto& [path, kept] : files) {
    SourceFile file(path, kept);
    for (std::size_t index = 0; index < findings.size(); ++index) {
      for (const auto& [word, modern] : spellings[index])
        file.find(word, modern, findings[index].places);
    }
  }
  for (auto& finding : findings) std::sort(finding.places.begin(), finding.places.end());
}

}  // namespace nvcc_guard::compat
