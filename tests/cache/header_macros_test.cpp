#include "nvcc_guard/cache/header_macros.hpp"

#include "support/helpers.hpp"

namespace nvcc_guard::test {
namespace {

std::optional<Strings> headers_meant(const std::string& definitions) {
  cache::HeaderMacros macros;
  const auto operands = macros.read(definitions + "#include <plain.h>\n#include NAME // why\n");
  REQUIRE(operands == Strings{"NAME"});
  return macros.headers_for(operands.front());
}

}  // namespace

TEST_CASE("each definition of a macro gives a header") {
  CHECK(headers_meant("#define NAME \"a//b c.h\" // why\n#define NAME <d.h>\n") ==
        Strings{"\"a//b c.h\"", "<d.h>"});
  CHECK(headers_meant("#define NAME <KIND/a.h>\n#define KIND x\n#define KIND y/KIND\n") ==
        Strings{"<KIND/a.h>", "<x/a.h>", "<y/KIND/a.h>"});
  CHECK(headers_meant("#define NAME <max.h>\n#define max(a, b) a\n") == Strings{"<max.h>"});
  CHECK(headers_meant("#define NAME /*\n*/ <a.h>\n") == Strings{"<a.h>"});
  CHECK(headers_meant("") == Strings{});
}

TEST_CASE("headers that cannot be listed are not guessed") {
  for (const auto* definitions :
       {"#define NAME QUOTE(a.h)\n", "#define NAME <a##b.h>\n", "#define NAME __FILE__\n",
        "#define NAME <a/__CUDA_ARCH__.h>\n#define __CUDA_ARCH__ 0\n", "#define NAME < a.h >\n",
        "#define NAME\n", "#define NAME <a/a/a/a/a/a/a/a/a>\n#define a b\n"}) {
    CAPTURE(definitions);
    CHECK_FALSE(headers_meant(definitions));
  }
}

}  // namespace nvcc_guard::test
