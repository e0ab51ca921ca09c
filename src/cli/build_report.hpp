// The history of one build or one folder, arranged as each form of `report` shows it.
#pragma once

#include "nvcc_guard/base/strings.hpp"
#include "nvcc_guard/cache/history.hpp"

namespace nvcc_guard::cli {

struct BuildReport {
  // One finding, over all the files that had it.
  struct Repair {
    policy::Finding finding;
    std::string hint{};
    Strings sources{};
  };

  struct Gpu {
    arch::Capability capability = 0;
    // Counts of files.
    std::size_t native = 0;
    std::size_t by_ptx = 0;
    std::size_t lost = 0;
  };

  struct File {
    std::string path;
    cache::Compile::Result result = cache::Compile::Result::Compiled;
    std::int64_t ms = 0;
    // Each step and target once.
    std::vector<cache::Timing> steps{};
  };

  // Paths below it are given from there.
  std::string root;
  bool of_last_build = false;
  std::int64_t time_ns = 0;
  // The gravest first.
  std::vector<Repair> repairs{};
  std::vector<Gpu> gpus{};
  // The slowest first.
  std::vector<File> files{};
  // Compiles that are left out, since their sources have changed.
  std::size_t outdated = 0;

  std::string title() const;
  std::string summary() const;
};

// `place` is empty for the last build.
BuildReport make_report(const std::vector<cache::Compile>& history, const std::string& place);

std::string_view name_of(cache::Compile::Result result);
std::string as_html(const BuildReport& report);

}  // namespace nvcc_guard::cli
