// The headers that a macro could name, where no compiler says which one it looked for.
#pragma once

#include <map>
#include <set>

#include "nvcc_guard/cache/directives.hpp"

namespace nvcc_guard::cache {

// No #if is evaluated, so a name may have any of its definitions, or none.
class HeaderMacros {
 public:
  // Takes in a file's definitions, and returns what follows each of its includes by macro.
  Strings read(std::string_view text);
  void define(const Definition& macro);

  // Each is in its quotes or brackets. Not set where they cannot be listed: a macro is called,
  // pastes tokens, or is the compiler's own.
  std::optional<Strings> headers_for(std::string_view operand) const;

 private:
  std::optional<Strings> expand(std::string_view text, const Strings& active) const;
  std::optional<Strings> meanings_of(const std::string& token, Strings active) const;

  std::map<std::string, std::set<std::string>> definitions_;
};

}  // namespace nvcc_guard::cache
