// The --json form of each subcommand. A released field is never removed or renamed.
#pragma once

#include "build_report.hpp"
#include "diagnosis.hpp"
#include "nvcc_guard/driver/explain.hpp"

namespace nvcc_guard::cli {

std::string as_json(const cache::Stats& stats, const driver::Settings& settings);
std::string as_json(const Diagnosis& diagnosis);
std::string as_json(const driver::Explanation& explanation);
std::string as_json(const BuildReport& report);
std::string as_json(const driver::Settings& settings);

}  // namespace nvcc_guard::cli
