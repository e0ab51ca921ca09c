// Edits of one text. Each is given a piece of that text, such as a token.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "nvcc_guard/rewrite/tokens.hpp"

namespace nvcc_guard::rewrite {

class Edits {
 public:
  explicit Edits(std::string_view text) : text_(text) {}

  void insert_before(std::string_view piece, std::string text);
  void insert_after(std::string_view piece, std::string text);
  void replace(std::string_view piece, std::string text);
  // Both ends are included. What lies between the tokens stays, so no line moves.
  void erase(const Tokens& tokens, std::size_t first, std::size_t last);

  bool empty() const { return edits_.empty(); }
  // Throws Error if two edits overlap.
  std::string applied() const;

 private:
  struct Edit {
    std::size_t start = 0;
    std::size_t size = 0;
    std::string text;
  };

  std::size_t start_of(std::string_view piece) const;

  std::string_view text_;
  std::vector<Edit> edits_;
};

}  // namespace nvcc_guard::rewrite
