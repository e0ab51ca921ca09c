#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/cache/bypass.hpp"
#include "stats_summary.hpp"

namespace nvcc_guard::cli {

void write_stats(Page& page, const cache::Stats& stats, const config::Settings& settings) {
  const StatsSummary summary(stats);
  const auto [hits, misses] = summary.compiles;
  const auto share = hits + misses > 0 ? base::format(" ({}%)", 100 * hits / (hits + misses)) : "";
  page.table({{"Folder", settings.dir},
              {"Size", base::format("{} of {}, in {} entries", size_text(stats.bytes),
                                    size_text(settings.max_size), stats.entries)},
              {"Hits", {std::to_string(hits) + share, Tone::Good}},
              {"Misses", std::to_string(misses)},
              {"Time saved", {duration_text(summary.saved_ms), Tone::Good}}},
             0);
  const auto section = [&](const char* heading, const std::vector<Cells>& rows, std::size_t least) {
    if (rows.size() < least) return;
    page.heading(heading);
    page.table(rows);
  };
  std::vector<Cells> rows{headings({"step", "target", "reused", "run"})};
  for (const auto& [name, tally] : summary.steps)
    rows.push_back(
        {name.first, name.second, std::to_string(tally.hits), std::to_string(tally.misses)});
  section("Steps of the misses, and NVRTC", rows, 2);
  rows.clear();
  for (const auto& [event, count] : summary.remote) rows.push_back({event, std::to_string(count)});
  section("Shared cache and cluster", rows, 1);
  rows.clear();
  for (const auto& [reason, count] : summary.bypasses)
    rows.push_back({{reason, Tone::Warning},
                    std::to_string(count),
                    std::string(cache::meaning_of_bypass(reason))});
  section("Not cached", rows, 1);
}

}  // namespace nvcc_guard::cli
