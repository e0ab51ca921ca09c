#include "nvcc_guard/compat/source_repairs.hpp"

#include "nvcc_guard/compat/kernel_linkage.hpp"
#include "nvcc_guard/compat/link_repairs.hpp"
#include "support/helpers.hpp"

namespace nvcc_guard::test {
namespace {

using compat::Repairs;

constexpr std::string_view kMarker = "# 1 \"a.cu\"\n";

const compat::Surroundings& on_13() {
  static const auto kToolkit = toolkit::Toolkit::from_catalogue({13, 0});
  static const policy::Settings kSettings;
  static const compat::Surroundings kSurroundings{kToolkit, kSettings, "/shims"};
  return kSurroundings;
}

std::string mended(const std::string& code, const Repairs& repairs) {
  return compat::mend_text(std::string(kMarker) + code, repairs, on_13()).substr(kMarker.size());
}

// With the object that is wrapped between @ and $.
std::string reads(const std::string& code) {
  const auto text = mended(code, {{"removed-fields", {"cudaDeviceProp::clockRate"}}});
  return base::replace_all(base::replace_all(text, " __nvcc_guard_cudaDeviceProp(", "@"),
                           ").clockRate", "$");
}

Repairs chosen(std::string_view diagnostics, const std::string& code = "") {
  const auto text = std::string(kMarker) + code;
  Repairs repairs;
  compat::choose_repairs(
      repairs, {compat::Diagnostics(diagnostics), {}, [&]() -> const std::string& { return text; }},
      on_13());
  return repairs;
}

}  // namespace

TEST_CASE("a field's read is wrapped from the start of its object") {
  CHECK(reads("x = 2*a.b[i + 1]->c.clockRate;") == "x = 2*@a.b[i + 1]->c$;");
  CHECK(reads("return(p)->clockRate;") == "return@*(p)$;");
  CHECK(reads("if (c) (float)(p).clockRate;") == "if (c) (float)@(p)$;");
  CHECK(reads("y > ::n::get<1, T<U>>(t).clockRate") == "y > @::n::get<1, T<U>>(t)$");
  CHECK(reads("a > (p).clockRate") == "a > @(p)$");
  CHECK(reads("all[p.clockRate].clockRate") == "@all[@p$]$");
  for (const auto* other :
       {"S s = {.clockRate = 1};", "s.clockRate();", "\"p.clockRate\"", "R\"(\" p.clockRate)\""})
    CHECK(reads(other) == other);
}

TEST_CASE("calls are adapted by their number of arguments, and keep their lines") {
  const Repairs repairs{{"changed-calls", {"cuCtxCreate"}}};
  CHECK(mended("cuCtxCreate_v4(&c,\nf<A, B>(1, 2), d);", repairs) ==
        "cuCtxCreate_v4(&c,0,\nf<A, B>(1, 2), d);");
  CHECK(mended("cuCtxCreate_v4(&c, a < b, c > d);", repairs) ==
        "cuCtxCreate_v4(&c,0, a < b, c > d);");
  for (const auto* other : {"cuCtxCreate_v4(&c, 0, 0, d);", "api.cuCtxCreate_v4(&c, 0, d);"})
    CHECK(mended(other, repairs) == other);
}

TEST_CASE("exception specifications go, and throw statements stay") {
  const Repairs repairs{{"old-syntax", {""}}};
  CHECK(mended("void f() const throw(A<int>); register int i;", repairs) ==
        "void f() const noexcept(false);  int i;");
  for (const auto* other :
       {"if (x) throw(y);", "void f() throw();", "register long r asm(\"r8\");"})
    CHECK(mended(other, repairs) == other);
}

TEST_CASE("each compiler's way to miss a name leads to the same repair") {
  const Repairs wanted{{"renamed", {"-DcudaThreadExit=cudaDeviceReset"}}};
  CHECK(chosen("a.cu(3): error: identifier \"\x1b[01mcudaThreadExit\x1b[0m\" is undefined\n") ==
        wanted);
  CHECK(chosen("a.c:3:1: error: \u2018cudaThreadExit\u2019 was not declared in this scope\n") ==
        wanted);
  CHECK(chosen("a.c:3:1: error: use of undeclared identifier 'cudaThreadExit'\n") == wanted);
  CHECK(chosen("a.c:3:1: error: 'x' was not declared in this scope; did you mean 'texture'?\n")
            .empty());
  CHECK(
      chosen("a.cu(3): error: class \"Own\" has no member \"clockRate\"\n  texture(p);\n").empty());
}

TEST_CASE("a name without its scope counts only after a using directive") {
  const std::string error = "a.cu(3): error: identifier \"unique_by_key\" is undefined\n";
  CHECK(chosen(error).empty());
  CHECK(chosen(error, "using namespace thrust;") ==
        Repairs{{"lost-includes", {"thrust/unique.h"}}});
}

TEST_CASE("only the calls that are blamed are adapted") {
  CHECK(chosen("a (1).cu(2): error: too few arguments in function call\n",
               "cudaMemAdvise(a, b, c, d);\ncuCtxCreate(a, b, c);") ==
        Repairs{{"changed-calls", {"cuCtxCreate"}}});
}

TEST_CASE("kernel templates are told apart by their heads") {
  CHECK_FALSE(compat::kernels_in("template <class T> void f(); __attribute__((global)) void k() {}")
                  .has_template);
  const auto generic = compat::kernels_in("template <class T> __attribute__((global)) void k() {}");
  CHECK((generic.has_template && !generic.instantiates_template && !generic.has_prototype));
  CHECK(
      compat::kernels_in("template __attribute__((global)) void k<int>();").instantiates_template);
  CHECK(compat::kernels_in("template < > __attribute__((global)) void k<int>() {}")
            .instantiates_template);
}

TEST_CASE("only a dead library that the linker misses is left out") {
  Strings arguments{"g++", "-lcudart", "-l", "nvToolsExt", "-lnvgraph", "-lown"};
  const std::string said = "ld: cannot find -lnvToolsExt: No such file\nld: cannot find -lown\n";
  CHECK(compat::mend_link(arguments, said, on_13().toolkit, on_13().settings).size() == 1);
  CHECK(arguments == Strings{"g++", "-lcudart", "-ldl", "-lnvgraph", "-lown"});
  CHECK(compat::mend_link(arguments, said, on_13().toolkit, on_13().settings).empty());
}

}  // namespace nvcc_guard::test
