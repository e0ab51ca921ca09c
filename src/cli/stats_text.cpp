#include <array>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/cache/bypass.hpp"
#include "nvcc_guard/cli/subcommands.hpp"
#include "stats_summary.hpp"

namespace nvcc_guard::cli {
namespace {

using base::format;

std::string size_text(std::int64_t bytes) {
  constexpr std::array<std::string_view, 4> kUnits{"KiB", "MiB", "GiB", "TiB"};
  auto amount = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < kUnits.size(); ++unit) amount /= 1024;
  return format("{:.1f} {}", amount, kUnits.at(unit));
}

std::string duration_text(std::int64_t milliseconds) {
  const auto minutes = milliseconds / 60'000;
  if (minutes >= 60) return format("{} h {} min", minutes / 60, minutes % 60);
  if (minutes >= 1) return format("{} min {} s", minutes, milliseconds / 1000 % 60);
  return format("{:.1f} s", static_cast<double>(milliseconds) / 1000);
}

}  // namespace

std::string stats_as_text(const cache::Stats& stats, const driver::Settings& settings) {
  const StatsSummary summary(stats);
  const auto [hits, misses] = summary.compiles;
  auto text = format("Folder      {}\n", settings.dir);
  text += format("Size        {} of {}, in {} entries\n", size_text(stats.bytes),
                 size_text(settings.max_size), stats.entries);
  text += format("Hits        {}", hits);
  if (hits + misses > 0) text += format(" ({}%)", 100 * hits / (hits + misses));
  text += format("\nMisses      {}\nTime saved  {}\n", misses, duration_text(summary.saved_ms));

  const auto row = [](const auto& step, const auto& target, const auto& reused, const auto& run) {
    return format("  {:<14}{:<14}{:>8}{:>8}\n", step, target, reused, run);
  };
  if (!summary.steps.empty())
    text += "\nSteps of the misses\n" + row("step", "target", "reused", "run");
  for (const auto& [name, tally] : summary.steps)
    text += row(name.first, name.second, tally.hits, tally.misses);
  if (!summary.bypasses.empty()) text += "\nNot cached\n";
  for (const auto& [reason, count] : summary.bypasses) {
    text += format("  {:<22}{:>6}  {}\n", reason, count, cache::meaning_of_bypass(reason));
  }
  return text;
}

}  // namespace nvcc_guard::cli
