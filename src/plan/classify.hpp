// From a dry run's lines to steps, on every system.
#pragma once

#include "nvcc_guard/plan/plan.hpp"

namespace nvcc_guard::plan {

constexpr std::string_view kPrompt = "#$ ";
constexpr std::string_view kFilter = "-- Filter Dependencies --";

bool is_assignment(std::string_view line);
base::Failure not_understood(std::string_view line);

// Finds the command's tool, its target, and which files of the earlier steps it reads.
Step classify(Strings arguments, const std::vector<Step>& earlier);
std::optional<Step> filter_step(std::string_view line, const std::vector<Step>& earlier);

}  // namespace nvcc_guard::plan
