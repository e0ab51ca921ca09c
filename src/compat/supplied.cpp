#include "supplied.hpp"

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/table.hpp"

namespace nvcc_guard::compat {
namespace {

using Regions = std::vector<plan::Region>;

// The regions of the first file that `is_wanted`, with all that it includes. Empty if none is.
std::pair<std::size_t, std::size_t> extent(
    const Regions& regions, const std::function<bool(const std::string&)>& is_wanted) {
  std::size_t first = 0;
  while (first < regions.size() && !(regions[first].opened && is_wanted(regions[first].file)))
    ++first;
  auto end = std::min(first + 1, regions.size());
  for (int depth = 1; end < regions.size(); ++end) {
    depth += static_cast<int>(regions[end].opened) - regions[end].closed;
    if (depth <= 0) break;
  }
  return {first, end};
}

}  // namespace

std::string qualified(std::string_view scope, std::string_view name) {
  return scope.empty() ? std::string(name) : base::format("{}::{}", scope, name);
}

std::vector<Shim> shims_for(const Repairs& repairs) {
  static const auto kRows = base::read_table("supplied_names");
  std::vector<Shim> shims;
  const auto shim = [&](std::string_view file, std::string_view after) -> Shim& {
    for (auto& known : shims) {
      if (known.file == file) return known;
    }
    return shims.emplace_back(Shim{std::string(file), std::string(after)});
  };
  for (const auto& row : kRows) {
    const auto repair = repairs.find(row[0]);
    if (repair == repairs.end()) continue;
    for (const auto& name : base::split(row[4], " ")) {
      if (repair->second.contains(qualified(row[3], name)))
        shim(row[1], row[2]).names.push_back(name);
    }
  }
  if (const auto calls = repairs.find("changed-calls"); calls != repairs.end()) {
    shim("calls/common.h", "");
    for (const auto& name : calls->second) {
      if (name.starts_with("cuda")) {
        shim("calls/runtime.h", "cuda_runtime_api.h");
      } else if (name.starts_with("cu") && !name.starts_with("cub::")) {
        shim("calls/driver.h", "cuda.h");
      }
    }
  }
  return shims;
}

std::string move_shims(const std::string& text, const std::vector<Shim>& shims,
                       const std::string& shim_folder) {
  auto regions = plan::regions_of(text);
  std::map<std::size_t, std::string> arrivals;
  for (const auto& shim : shims) {
    if (shim.after.empty()) continue;
    const auto [first, end] = extent(regions, [&](const std::string& file) {
      return base::is_inside(file, shim_folder) && file.ends_with('/' + shim.file);
    });
    // A project may have a header of the same name.
    const auto [anchor, anchor_end] = extent(regions, [&](const std::string& file) {
      return base::file_name(file) == shim.after &&
             base::is_regular_file(base::join_path(base::folder_of(file), "driver_types.h"));
    });
    if (anchor < first) continue;
    for (auto index = first; index < end; ++index) {
      const auto marker = regions[index].marker;
      const auto moved = std::exchange(regions[index].text, {});
      if (anchor == anchor_end) continue;
      // The markers that stay behind keep the nesting that the compiler checks.
      arrivals[anchor_end]
          .append(marker.substr(0, marker.rfind('"')))
          .append(marker.starts_with("#line") ? "\"\n" : "\" 3\n")
          .append(moved);
    }
  }
  std::string result;
  for (std::size_t index = 0; index < regions.size(); ++index) {
    if (arrivals.contains(index)) result += arrivals[index];
    result.append(regions[index].marker).append(regions[index].text);
  }
  return result;
}

}  // namespace nvcc_guard::compat
