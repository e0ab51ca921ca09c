// The --json form of each subcommand. A released field is never removed or renamed.
#pragma once

#include "diagnosis.hpp"
#include "nvcc_guard/frontend/nvcc/explain.hpp"

namespace nvcc_guard::cli {

std::string as_json(const cache::Stats& stats, const config::Settings& settings);
std::string as_json(const Diagnosis& diagnosis);
std::string as_json(const frontend::Explanation& explanation);
std::string as_json(const config::Settings& settings);
std::string json_string(std::string_view text);

}  // namespace nvcc_guard::cli
