#include "run_summary.hpp"

#include <map>
#include <set>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "page.hpp"

namespace nvcc_guard::cli {

std::string summary_of_run(const policy::Findings& findings) {
  constexpr std::size_t kMostRepairs = 12;
  // In the order in which they are shown.
  constexpr std::array<std::string_view, 4> kLabels{"repaired", "warning", "lost", "error"};
  std::map<std::pair<std::size_t, std::string>, std::set<std::string>> groups;
  for (const auto& finding : findings) {
    std::size_t label = finding.loss ? 2 : 1;
    if (finding.severity != policy::Severity::Warning)
      label = finding.severity == policy::Severity::Note ? 0 : 3;
    if (finding.id != "other-toolkit")
      groups[{label, policy::short_message(finding)}].insert(finding.source);
  }
  if (groups.empty()) return "";
  std::string text = "nvcc-guard: note: in this run (\"nvcc-guard report\" has the details):\n";
  std::size_t repairs = 0;
  for (const auto& [what, sources] : groups) {
    if (what.first == 0 && ++repairs == kMostRepairs + 1) text += "  repaired: and more\n";
    if (what.first == 0 && repairs > kMostRepairs) continue;
    const auto where = sources.size() == 1 ? std::string(base::file_name(*sources.begin()))
                                           : counted(sources.size(), "file");
    text += base::format("  {}: {} ({})\n", kLabels.at(what.first), printable(what.second),
                         printable(where));
  }
  return text;
}

}  // namespace nvcc_guard::cli
