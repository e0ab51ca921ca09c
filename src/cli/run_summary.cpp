#include "run_summary.hpp"

#include <map>
#include <set>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "page.hpp"

namespace nvcc_guard::cli {
namespace {

// In the order in which they are shown, so that the advice is the last thing on the screen.
enum class Label { Repaired, Warning, Lost, Failed, Error };
constexpr std::array<std::string_view, 5> kLabels{"repaired", "warning", "lost", "failed", "error"};

Label label_of(const policy::Finding& finding) {
  if (finding.id == policy::kRepairFailed) return Label::Failed;
  if (finding.severity == policy::Severity::Note) return Label::Repaired;
  if (finding.severity == policy::Severity::Error) return Label::Error;
  return finding.loss ? Label::Lost : Label::Warning;
}

}  // namespace

std::string summary_of_run(const policy::Findings& findings) {
  constexpr std::size_t kMostNotes = 12;
  std::map<std::pair<Label, std::string>, std::set<std::string>> groups;
  for (const auto& finding : findings) {
    const auto label = label_of(finding);
    const auto message = label == Label::Error ? finding.message : policy::short_message(finding);
    if (finding.id != "other-toolkit") groups[{label, message}].insert(finding.source);
  }
  if (groups.empty()) return "";
  std::string text = "nvcc-guard: note: in this run (\"nvcc-guard report\" has the details):\n";
  std::map<Label, std::size_t> notes;
  for (const auto& [what, sources] : groups) {
    const auto label = kLabels.at(static_cast<std::size_t>(what.first));
    const bool is_note = what.first == Label::Repaired || what.first == Label::Failed;
    if (is_note && ++notes[what.first] == kMostNotes + 1)
      text += base::format("  {}: and more\n", label);
    if (notes[what.first] > kMostNotes) continue;
    const auto where = sources.size() == 1 ? std::string(base::file_name(*sources.begin()))
                                           : counted(sources.size(), "file");
    text += base::format("  {}: {} ({})\n", label, printable(what.second), printable(where));
  }
  return text;
}

}  // namespace nvcc_guard::cli
