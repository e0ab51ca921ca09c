#include "nvcc_guard/cache/header_tests.hpp"

#include "nvcc_guard/cache/source_scan.hpp"
#include "support/helpers.hpp"

namespace nvcc_guard::test {
namespace {

std::optional<Strings> headers_tested(const std::string& text) {
  cache::HeaderTests tests;
  tests.read(text + "\n#define HAS(x) __has_include( x )\n#define KIND one\n");
  return tests.headers();
}

}  // namespace

TEST_CASE("a tested header is followed through wrappers of any name") {
  for (const auto* text :
       {"#if HAS (<KIND>)", "#define A(...) HAS(__VA_ARGS__)\n#elif !A(<KIND>)",
        "#define A __has_include_next\n#if A(<KIND>)", "#define A HAS(<KIND>) // HAS",
        "#if F(1 && (__has_include(<KIND>)))", "#define A(A) HAS(A)\n#if A(<KIND>)"}) {
    CAPTURE(text);
    CHECK(headers_tested(text) == Strings{"<KIND>", "<one>"});
  }
}

TEST_CASE("a mention that macros have no say in adds nothing") {
  for (const auto* text : {"#if defined(HAS) || defined __has_include",
                           "#define __has_include(x) 0", "#define TEXT \"needs __has_include\"",
                           "#if F(1) && (__has_include(<KIND>))", "#ifdef HAS", "#error HAS"}) {
    CAPTURE(text);
    CHECK(headers_tested(text) == Strings{});
  }
}

TEST_CASE("tested headers that cannot be listed are not guessed") {
  for (const auto* text : {"#if APPLY(HAS, <a>)", "#define A(x) HAS(<x.h>)", "#define A() HAS",
                           "#define A(x, y) HAS(y)\n#if A(1,<a>)", "#if HAS(F(a))", "#if HAS"}) {
    CAPTURE(text);
    CHECK_FALSE(headers_tested(text));
  }
}

TEST_CASE("the scan says when other files' macros bear on a test") {
  const auto scan = cache::scan_source("#define TBB __has_include(<tbb/x>)\n#define F(x) x\n");
  CHECK_FALSE(scan.computes_header_tests);
  CHECK(scan.angled == Strings{"tbb/x"});
  CHECK(scan.expandable_words == Strings{"tbb", "x"});
  CHECK(scan.macro_names == "TBB ");
  CHECK(cache::scan_source("#define A __has_include(<__CUDA_ARCH__>)").computes_header_tests);
}

}  // namespace nvcc_guard::test
