// As much of Python's syntax as it takes to read a setup.py without running it.
#pragma once

#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::pytorch {

struct Line {
  std::int64_t number = 0;
  bool indented = false;
  // Trimmed, and without its comment.
  std::string text;
};

// Without blank lines, and without strings in triple quotes.
std::vector<Line> code_lines(std::string_view source);

// The contents of each string in the text.
Strings string_literals(std::string_view text);

// `from a import b, c` gives a, a.b and a.c. A relative one keeps its dots.
Strings imported_modules(std::string_view line);

}  // namespace nvcc_guard::pytorch
