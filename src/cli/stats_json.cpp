#include <nlohmann/json.hpp>

#include "nvcc_guard/cli/subcommands.hpp"
#include "stats_summary.hpp"

namespace nvcc_guard::cli {

std::string stats_as_json(const cache::Stats& stats, const driver::Settings& settings) {
  using Json = nlohmann::ordered_json;
  const StatsSummary summary(stats);
  auto steps = Json::array();
  for (const auto& [name, tally] : summary.steps) {
    steps.push_back({{"step", name.first},
                     {"target", name.second},
                     {"hits", tally.hits},
                     {"misses", tally.misses}});
  }
  const Json json{{"dir", settings.dir},           {"entries", stats.entries},
                  {"size_bytes", stats.bytes},     {"max_size_bytes", settings.max_size},
                  {"hits", summary.compiles.hits}, {"misses", summary.compiles.misses},
                  {"saved_ms", summary.saved_ms},  {"steps", steps},
                  {"bypasses", summary.bypasses}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace nvcc_guard::cli
