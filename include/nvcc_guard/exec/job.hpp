// What the steps of one command share.
#pragma once

#include <string>

#include "nvcc_guard/base/process.hpp"
#include "nvcc_guard/diag/diagnostic.hpp"
#include "nvcc_guard/exec/cache_session.hpp"
#include "nvcc_guard/exec/capacity.hpp"
#include "nvcc_guard/exec/shims.hpp"
#include "nvcc_guard/plan/plan.hpp"
#include "nvcc_guard/targets/decide.hpp"

namespace nvcc_guard::exec {

struct Job {
  const config::Settings& settings;
  const std::string& nvcc;
  const toolkit::Toolkit& toolkit;
  const targets::Decision& decision;
  const plan::Plan& plan;
  CacheSession& cache;
  Capacity& capacity;
  // Private, and removed when the command ends.
  std::string scratch;
  // Files that the decision depends on.
  Strings consulted{};
  toolkit::Machine machine{};
};

// One unit of a job.
struct UnitContext {
  const Job& job;
  // The unit's own folder within the scratch folder.
  std::string folder;
  base::Digest object;
  // Before any of the unit's inputs was read.
  std::int64_t started_ns = 0;
  std::string source{};
};

// How one step went.
struct StepResult {
  base::ExitStatus status{};
  cache::Transcript transcript{};
  // What is wrong with code that the tool has accepted.
  std::optional<diag::Kind> flaw{};
  // Its files were made from the same code at other line numbers.
  bool from_moved_lines = false;
  // Its files must differ from those of every other object.
  bool only_for_object = false;
  // What it read, apart from the files of earlier steps.
  cache::Inputs inputs{};
  // Why the unit's result cannot be kept.
  std::optional<cache::Bypass> bypass{};
  policy::Findings findings{};
};

// Writes a file that a later step needs. Throws Error if it cannot.
void write_intermediate(const std::string& path, std::string_view content);

// The files of the toolkit that cicc reads.
Strings device_libraries(const base::Environment& environment);

}  // namespace nvcc_guard::exec
