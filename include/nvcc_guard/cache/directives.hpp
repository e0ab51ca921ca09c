// The preprocessor's directives in a source text, read without evaluating any.
#pragma once

#include <string_view>

#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::cache {

// No system opens a longer path.
constexpr std::size_t kLongestHeaderName = 4096;

// With its continued lines joined, and without /* comments */.
struct Directive {
  std::string name;
  std::string rest;
};

// The parts of what follows #define.
struct Definition {
  std::string_view name;
  // With their parentheses. Empty for a macro that is not called.
  std::string_view parameters;
  std::string_view body;
};

// `text` is one of readings_of. Not set where it cannot be read with certainty.
std::optional<std::vector<Directive>> directives_in_reading(std::string_view text);
// Of every reading that has an answer.
std::vector<Directive> directives_in(std::string_view text);
bool is_include(std::string_view directive_name);
bool is_condition(std::string_view directive_name);
Definition definition_in(std::string_view rest);
bool is_parameter(std::string_view token, const Definition& macro);

// Removes a word, a literal or else one character from the front.
std::string_view take_token(std::string_view& text);
std::string before_comment(std::string_view text);
bool names_a_header(std::string_view text);

}  // namespace nvcc_guard::cache
