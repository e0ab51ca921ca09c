// The ways in which nvcc cuts text into words.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::cmdline {

struct Word {
  std::string text;
  // As it was written, to be handed back to nvcc unchanged.
  std::string spelling;
};

// Each returns nothing for a quote that is not closed.

// Double quotes group and vanish, and a backslash escapes; on Windows, only a quote.
std::optional<std::vector<Word>> split_options_file(std::string_view text);
// NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS: quotes group, but stay in the word.
std::optional<std::vector<Word>> split_flags_variable(std::string_view text);
// An option's comma list. Quotes and brackets group, and stay in the item.
std::optional<Strings> split_list(std::string_view text);

// The spelling that split_options_file reads as this one word.
std::string quote_for_options_file(std::string_view word);

}  // namespace nvcc_guard::cmdline
