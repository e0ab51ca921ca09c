// Tells the user of findings, each once per build, and keeps them for the history.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nvcc_guard/cache/index.hpp"
#include "nvcc_guard/cache/layout.hpp"
#include "nvcc_guard/policy/finding.hpp"

namespace nvcc_guard::driver {

class Announcer {
 public:
  // `subject` is the command's first input.
  Announcer(cache::Layout layout, std::string subject, bool quiet);

  void announce(const policy::Findings& findings);
  const std::vector<cache::HistoryLine>& history() const { return history_; }

 private:
  struct Build {
    std::string id;
    bool run_by_tool = false;
  };

  static Build identify_build();
  bool is_news(const policy::Finding& finding, const Build& build) const;

  cache::Layout layout_;
  std::string subject_;
  bool quiet_;
  std::optional<Build> build_;
  policy::Findings seen_;
  std::vector<cache::HistoryLine> history_;
};

}  // namespace nvcc_guard::driver
