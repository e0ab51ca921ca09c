// The headers that __has_include is asked about through macros. Such a test leaves no line marker,
// so the names must be worked out.
#pragma once

#include "nvcc_guard/cache/directives.hpp"
#include "nvcc_guard/cache/header_macros.hpp"

namespace nvcc_guard::cache {

// A use of __has_include, or of a wrapper of it, that macros have a say in.
struct HeaderTest {
  enum class Kind : std::uint8_t { Operand, Wrapper, Unknown };

  Kind kind = Kind::Unknown;
  // The operand before it is expanded, or the name of the macro that passes its own on.
  std::string text;
};

// Those of the operator itself, which one directive is enough to find.
std::vector<HeaderTest> direct_header_tests(const Directive& directive);

class HeaderTests {
 public:
  void read(std::string_view text);

  // Each is in its quotes or brackets. Not set where they cannot be listed.
  std::optional<Strings> headers() const;

 private:
  HeaderMacros macros_;
  std::vector<Directive> directives_;
};

}  // namespace nvcc_guard::cache
