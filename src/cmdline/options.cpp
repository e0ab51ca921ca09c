#include "nvcc_guard/cmdline/options.hpp"

#include <array>
#include <stdexcept>

#include "nvcc_guard/base/strings.hpp"
#include "nvcc_guard/base/table.hpp"

namespace nvcc_guard::cmdline {
namespace {

// Indexed by Takes and by Role.
constexpr std::array<std::string_view, 4> kTakes{"flag", "value", "joined", "optional"};
constexpr std::array<std::string_view, 7> kRoles{"",           "query",  "target",   "keep",
                                                 "scheduling", "timing", "nvcc-only"};

template <class Enum, class Names>
Enum from_name(const Names& names, std::string_view name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw std::logic_error("nvcc_options.table: " + std::string(name));
  return static_cast<Enum>(found - names.begin());
}

Options read_options() {
  Options options;
  const auto rows = base::read_table("nvcc_options");
  options.reserve(rows.size());
  for (const auto& row : rows) {
    options.push_back({std::string(row["long"]), std::string(row["short"]),
                       from_name<Takes>(kTakes, row["takes"]),
                       from_name<Role>(kRoles, row["role"])});
  }
  return options;
}

}  // namespace

const Options& known_options() {
  static const auto kOptions = read_options();
  return kOptions;
}

Options options_in_help(std::string_view help) {
  Options options;
  while (!help.empty()) {
    // As in "--output-file <file>     (-o)".
    const auto line = base::take_line(help);
    const auto words = base::split(line, " \t\r\n");
    if (!line.starts_with("--") || words.size() < 2) continue;
    const auto& last = words.back();
    if (!last.starts_with("(-") || !last.ends_with(')')) continue;
    options.push_back({words.front().substr(2), last.substr(2, last.size() - 3),
                       words.size() > 2 ? Takes::Value : Takes::Nothing});
  }
  return options;
}

}  // namespace nvcc_guard::cmdline
