// The index's counters, arranged as both forms of `stats` show them.
#pragma once

#include <map>
#include <string>

#include "nvcc_guard/cache/index.hpp"
#include "nvcc_guard/config/settings.hpp"
#include "page.hpp"

namespace nvcc_guard::cli {

struct Tally {
  std::int64_t hits = 0;
  std::int64_t misses = 0;
};

struct StatsSummary {
  explicit StatsSummary(const cache::Stats& stats) {
    for (const auto& counter : stats.counters) {
      if (counter.name == "saved_ms") saved_ms += counter.value;
      if (counter.name == "bypass") bypasses[counter.subject] += counter.value;
      if (counter.name == "remote") remote[counter.subject] += counter.value;
      if (counter.name != "hit" && counter.name != "miss") continue;
      const bool whole = counter.subject == "compile" || counter.subject == "device-link";
      auto& tally = whole ? compiles : steps[{counter.subject, counter.target}];
      (counter.name == "hit" ? tally.hits : tally.misses) += counter.value;
    }
  }

  // Source files and device links.
  Tally compiles;
  // The steps of those that missed, by step and target.
  std::map<std::pair<std::string, std::string>, Tally> steps;
  std::map<std::string, std::int64_t> bypasses;
  std::map<std::string, std::int64_t> remote;
  std::int64_t saved_ms = 0;
};

void write_stats(Page& page, const cache::Stats& stats, const config::Settings& settings);

}  // namespace nvcc_guard::cli
