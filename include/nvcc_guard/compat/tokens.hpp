// The tokens of a preprocessed text, and edits to it that move no token to another line.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "nvcc_guard/plan/preprocessed.hpp"

namespace nvcc_guard::compat {

class Tokens {
 public:
  static constexpr std::size_t kNone = SIZE_MAX;

  // Reads the regions that `chosen` accepts. They are parts of `text`, which must outlive this.
  Tokens(std::string_view text, const std::vector<plan::Region>& regions,
         const std::function<bool(const plan::Region&)>& chosen);

  std::size_t size() const { return tokens_.size(); }
  // Empty outside the text, so that a neighbour can be looked at without a check.
  std::string_view operator[](std::size_t index) const;
  bool is_name(std::size_t index) const;
  std::int64_t line(std::size_t index) const { return tokens_[index].line; }
  // The other bracket of a pair of (), [] or {}.
  std::size_t partner(std::size_t index) const;
  // The opening bracket of a call, each comma between its arguments, and the closing bracket.
  std::vector<std::size_t> separators(std::size_t open) const;

  void insert_before(std::size_t index, std::string text);
  void insert_after(std::size_t index, std::string text);
  void replace(std::size_t index, std::string text);
  // Both ends are included.
  void erase(std::size_t first, std::size_t last);
  std::string edited() const;

 private:
  struct Token {
    std::string_view text;
    std::int64_t line = 0;
    std::size_t partner = kNone;
  };
  struct Edit {
    std::size_t start = 0;
    std::size_t size = 0;
    std::string text;
  };

  void read(const plan::Region& region, std::vector<std::size_t>& open);
  std::size_t start_of(std::size_t index) const;

  std::string_view text_;
  std::vector<Token> tokens_;
  std::vector<Edit> edits_;
};

}  // namespace nvcc_guard::compat
