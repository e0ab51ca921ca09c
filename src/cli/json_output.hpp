// The --json form of each subcommand. A released field is never removed or renamed.
#pragma once

#include "build_report.hpp"
#include "diagnosis.hpp"
#include "nvcc_guard/frontend/nvcc/explain.hpp"

namespace nvcc_guard::cli {

std::string as_json(const cache::Stats& stats, const config::Settings& settings);
std::string as_json(const Diagnosis& diagnosis);
std::string as_json(const frontend::Explanation& explanation);
std::string as_json(const BuildReport& report);
std::string as_json(const config::Settings& settings);

}  // namespace nvcc_guard::cli
