// The preprocessor's directives in a source text, read without evaluating any.
#pragma once

#include <string_view>

#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::cache {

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

std::string_view line_before(std::string_view text, std::size_t at);
std::vector<Directive> directives_in(std::string_view text);
bool is_include(std::string_view directive_name);
bool is_condition(std::string_view directive_name);
Definition definition_in(std::string_view rest);

// Removes a word, a string or else one character from the front.
std::string_view take_token(std::string_view& text);
std::string before_comment(std::string_view text);
bool names_a_header(std::string_view text);

}  // namespace nvcc_guard::cache
