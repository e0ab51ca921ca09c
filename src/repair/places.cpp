#include <set>

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/repair/report.hpp"
#include "nvcc_guard/rewrite/ptx.hpp"

namespace nvcc_guard::repair {
namespace {

// From the old word to the modern one.
using Spellings = std::map<std::string, std::string>;

constexpr std::size_t kMostPlaces = 200;

// For the findings that are not a record's notes.
std::vector<base::Row> porting_rows(const policy::Finding& finding) {
  auto rows = base::read_table("porting");
  std::erase_if(rows, [&](const base::Row& row) {
    return !base::has(base::split(row["findings"], " "), finding.id);
  });
  return rows;
}

std::string modern_spelling(const Fix& fix, std::string_view word, const std::string& hint) {
  const auto& action = fix.rule->action;
  const auto& spellings = fix.repair().spellings;
  if (const auto found = spellings.find(word); found != spellings.end())
    return base::replace_all(found->second, "{}", word);
  if (!action.include.empty()) return "#include <" + action.include + '>';
  if (action.replacement.empty()) return hint;
  return action.replacement == "{subject}" ? fix.value : action.replacement;
}

// The words to look for. Those of fixes at a site go straight to the finding's places.
Spellings spellings_for(policy::Finding& finding, const RepairSet& repairs,
                        const Registry& registry) {
  Spellings spellings;
  for (const auto& row : porting_rows(finding)) {
    for (const auto& word : base::split(row["words"], " "))
      spellings[word] = base::replace_all(row["modern"], "{}", word);
  }
  const auto* repair = registry.find(finding.id);
  if (repair == nullptr || !repair->setting.empty()) return spellings;
  const auto hint = porting_hint(finding, registry);
  for (const auto* fix : repairs.of(*repair)) {
    const auto& subject = finding.subject;
    if (!subject.empty() && subject != fix->subject && subject != fix->rule->action.include)
      continue;
    const std::string word(fix->name());
    const auto modern = modern_spelling(*fix, word, hint);
    if (!fix->site.name.empty()) {
      base::add_unique(finding.places, {fix->site.file, fix->site.line, word, modern});
    } else if (word.size() > 2) {
      spellings[word] = modern;
    }
  }
  if (!finding.subject.empty() || !finding.places.empty()) return spellings;
  for (const auto& [word, modern] : repair->spellings)
    spellings[word] = base::replace_all(modern, "{}", word);
  return spellings;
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
      : path_(std::move(path)), text_(base::read_required_file(path_)), kept_(kept) {}

  void find(const std::string& word, const std::string& modern,
            std::vector<policy::Place>& places) {
    if (!base::contains_word(text_, word)) return;
    if (live_.empty()) {
      code_ = rewrite::without_comments(text_);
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

std::string porting_hint(const policy::Finding& finding, const Registry& registry) {
  for (const auto& row : porting_rows(finding)) {
    if (row["words"].empty()) return std::string(row["modern"]);
  }
  const auto* repair = registry.find(finding.id);
  return repair == nullptr ? "" : base::replace_all(repair->modern, "{}", finding.subject);
}

void add_places(policy::Findings& findings, const RepairSet& repairs, Sources& sources,
                const Registry& registry) {
  if (findings.empty()) return;
  std::map<std::string, std::set<std::int64_t>> files;
  for (const auto& pipeline : sources.pipelines()) {
    for (const auto& [path, file] : sources.summary(pipeline).files) {
      // A #line directive may name a file that was never read.
      if (!file.system_header && base::is_regular_file(path) && base::read_file(path, 0))
        files[path].insert(file.lines.begin(), file.lines.end());
    }
  }
  std::vector<Spellings> spellings;
  for (auto& finding : findings) spellings.push_back(spellings_for(finding, repairs, registry));
  for (const auto& [path, kept] : files) {
    SourceFile file(path, kept);
    for (std::size_t index = 0; index < findings.size(); ++index) {
      for (const auto& [word, modern] : spellings[index])
        file.find(word, modern, findings[index].places);
    }
  }
  for (auto& finding : findings) std::sort(finding.places.begin(), finding.places.end());
}

}  // namespace nvcc_guard::repair
