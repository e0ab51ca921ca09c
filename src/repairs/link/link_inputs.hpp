// The objects and archives that a link reads.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "nvcc_guard/base/process.hpp"
#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::repairs {

// Offers each to `replace`, also where -l and -L lead to it, and puts the answer in its place.
void replace_link_inputs(
    Strings& command, const std::function<std::optional<std::string>(const std::string&)>& replace);

// Runs a tool that prepares an input, outside `run`'s reach and in English.
base::Captured result_of_helper(const Strings& words);
// The same, for whether it succeeded.
bool run_helper(const Strings& words);
// The same, for what it prints. Nothing if it failed.
std::optional<std::string> output_of_helper(const Strings& words);

}  // namespace nvcc_guard::repairs
