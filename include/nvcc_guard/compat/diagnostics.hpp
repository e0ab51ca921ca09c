// What a compiler said, in a form that nvcc's front end, gcc and clang have in common.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::compat {

// A line that says that something is not declared.
struct Miss {
  // Its identifiers.
  Strings words;
  // It speaks of a member of a namespace or a struct, which is then among the words.
  bool of_member = false;
};

class Diagnostics {
 public:
  explicit Diagnostics(std::string_view text);

  // Without colours, and with " for quotes of every style.
  const Strings& lines() const { return lines_; }
  bool has_line_with(std::string_view text, std::string_view also = "") const;

  const std::vector<Miss>& misses() const { return misses_; }
  // The file and line of each error that has this text.
  std::vector<std::pair<std::string, std::int64_t>> places_of(std::string_view text) const;
  // As it was written between the quotes or brackets; empty if none is.
  std::string missing_header() const;
  // Whether an error about a call's arguments names this function, or lies within these lines.
  bool blames_call(std::string_view function, std::int64_t first_line,
                   std::int64_t last_line) const;
  bool blames_a_call() const { return !bad_calls_.empty(); }

 private:
  Strings lines_;
  std::vector<Miss> misses_;
  Strings bad_calls_;
};

}  // namespace nvcc_guard::compat
