// Folders whose place must not matter to a result: a checkout, a toolkit, a temporary folder of
// pip's. In keys and in what is stored, each goes by a token that is the same everywhere.
#pragma once

#include "nvcc_guard/cache/snapshot.hpp"

namespace nvcc_guard::cache {

class Roots {
 public:
  struct Root {
    std::string real;
    std::string token;
    // What __FILE__ and debug information have in its place.
    std::string shown;
  };

  // A name may have several spellings, and the first is the one to reveal.
  void add(std::string real, std::string_view name, std::string shown = "");
  bool empty() const { return roots_.empty(); }
  // Those inside another come before it.
  const std::vector<Root>& all() const { return roots_; }
  base::Digest identity() const;
  bool appear_in(std::string_view bytes) const;

  std::string hide(std::string_view text) const;
  std::string reveal(std::string_view text) const;
  // For a dependency file, which escapes the spaces in its prerequisites and not in its target.
  std::string hide_rule(std::string_view rule) const;
  std::string reveal_rule(std::string_view rule) const;
  void hide(Snapshot& snapshot) const;
  void reveal(Snapshot& snapshot) const;

 private:
  Roots for_make() const;

  std::vector<Root> roots_;
  std::vector<Root> first_spellings_;
};

}  // namespace nvcc_guard::cache
