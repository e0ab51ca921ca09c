// The tokens of a preprocessed text, with their places.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "nvcc_guard/plan/preprocessed.hpp"

namespace nvcc_guard::rewrite {

// One use of a name: the ordinal-th of the `count` on its line. Columns would not do, since macros
// move them, and the host's and the device's texts differ.
struct Site {
  std::string file{};
  std::int64_t line = 0;
  std::string name{};
  std::size_t ordinal = 0;
  std::size_t count = 0;

  auto operator<=>(const Site&) const = default;
};

class Tokens {
 public:
  static constexpr std::size_t kNone = SIZE_MAX;
  using Indices = std::vector<std::size_t>;

  // Reads the regions that `chosen` accepts, which must outlive this.
  Tokens(const std::vector<plan::Region>& regions,
         const std::function<bool(const plan::Region&)>& chosen);

  std::size_t size() const { return tokens_.size(); }
  // Empty outside the text, so that a neighbour can be looked at without a check.
  std::string_view operator[](std::size_t index) const;
  bool is_name(std::size_t index) const;
  std::int64_t line(std::size_t index) const { return tokens_.at(index).line; }
  const plan::Region& region(std::size_t index) const { return *tokens_.at(index).region; }
  // The other bracket of a pair of (), [] or {}.
  std::size_t partner(std::size_t index) const;
  // The innermost bracket that is open there.
  std::size_t parent(std::size_t index) const;
  // The opening bracket of a call, each comma between its arguments, and the closing bracket.
  Indices separators(std::size_t open) const;
  // The name before the < that this > closes.
  std::size_t template_name(std::size_t close) const;
  // On one line. `end` is left out.
  std::string spelling(std::size_t first, std::size_t end) const;

  const Indices& named(std::string_view name) const;
  Indices on_line(std::string_view file, std::int64_t line) const;
  Indices on_line(std::string_view file, std::int64_t line, std::string_view name) const;
  Site site_of(std::size_t index) const;
  // kNone if the line reads otherwise in this text.
  std::size_t find(const Site& site) const;

 private:
  struct Token {
    std::string_view text;
    std::int64_t line = 0;
    const plan::Region* region = nullptr;
    std::size_t parent = kNone;
    std::size_t partner = kNone;
  };

  void read(const plan::Region& region, Indices& open);

  std::vector<Token> tokens_;
  // The first token of each region that has any.
  Indices region_starts_;
  mutable std::unordered_map<std::string_view, Indices> by_name_;
};

}  // namespace nvcc_guard::rewrite
