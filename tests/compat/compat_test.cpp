#include "nvcc_guard/compat/launch_bounds.hpp"
#include "nvcc_guard/compat/overrides.hpp"
#include "nvcc_guard/compat/ptx.hpp"
#include "nvcc_guard/compat/survey.hpp"
#include "support/helpers.hpp"

namespace nvcc_guard::test {
namespace {

constexpr arch::Limits kAmpere{1536, 16};

// The directives that are left of a kernel's, on sm_86.
std::string bounded(const std::string& directives) {
  const auto ptx = ".entry k(\n.param .u64 p\n)\n" + directives + "\n{\nret;\n}\n";
  const auto edited = compat::with_bounds(ptx, compat::find_excess_bounds(ptx, kAmpere));
  const auto start = edited.find(')') + 1;
  return base::join(base::split(edited.substr(start, edited.find('{') - start), " \n"), " ");
}

compat::Survey survey_of(const std::string& text) {
  return compat::survey(plan::regions_of(text), {"/cuda"});
}

}  // namespace

TEST_CASE("maskless instructions are told from masked ones") {
  for (const auto* code :
       {"shfl.up.b32 a|p, b, 1, 0;", "@p vote.any.pred p, q;", "\"\\n\\tvote.ballot.b32 %0,p;\""}) {
    CHECK(compat::has_maskless_opcode(code));
  }
  for (const auto* code : {"shfl.sync.up.b32 a, b, 1, 0, -1;", "vote.ballot.sync.b32 a, p, m;",
                           "my_vote.any.x", "vote.count"}) {
    CHECK_FALSE(compat::has_maskless_opcode(code));
  }
}

TEST_CASE("synchronising keeps lines, guards and comments") {
  CHECK(compat::synchronise("// shfl.up.b32 a;\nL: @!p shfl.idx.b32 a|q,\n b, 1, 31; ret;") ==
        "// shfl.up.b32 a;\nL: { .reg .b32 nvcc_guard_lanes; activemask.b32 nvcc_guard_lanes; "
        "vote.sync.ballot.b32 nvcc_guard_lanes, !p, nvcc_guard_lanes; "
        "@!p shfl.sync.idx.b32 a|q,\n b, 1, 31, nvcc_guard_lanes; } ret;");
}

TEST_CASE("relabelling keeps the rest of the directive") {
  CHECK(compat::with_target("x\n.target sm_90a, debug\ny", 61) == "x\n.target sm_61, debug\ny");
}

TEST_CASE("bounds are lowered to whole warps and to the block limit") {
  CHECK(bounded(".maxntid 512, 1, 1\n.minnctapersm 3") == ".maxntid 512, 1, 1 .minnctapersm 3");
  CHECK(bounded(".maxntid 512, 1, 1\n.minnctapersm 4") == ".maxntid 512, 1, 1 .minnctapersm 3");
  CHECK(bounded(".maxntid 100\n.minnctapersm 15") == ".maxntid 100 .minnctapersm 12");
  CHECK(bounded(".reqntid 16, 16, 2\n.minnctapersm 8") == ".reqntid 16, 16, 2 .minnctapersm 3");
  CHECK(bounded(".maxntid 32, 1, 1\n.minnctapersm 32") == ".maxntid 32, 1, 1 .minnctapersm 16");
  CHECK(bounded(".maxntid 2048, 1, 1\n.minnctapersm 1").empty());
  CHECK(bounded(".maxntid 512\n// .minnctapersm 4") == ".maxntid 512 // .minnctapersm 4");
}

TEST_CASE("a callee's spills count for its kernel") {
  const std::string report =
      "ptxas warning : kept\n"
      "ptxas info    : Compiling entry function 'k' for 'sm_86'\n"
      "    8 bytes stack frame, 4 bytes spill stores, 6 bytes spill loads\n"
      "ptxas info    : Function properties for f\n"
      "    0 bytes stack frame, 10 bytes spill stores, 0 bytes spill loads\n";
  CHECK(compat::spilled_bytes(report).at("k") == 20);
  CHECK(compat::without_report(report) == "ptxas warning : kept\n");
}

TEST_CASE("the toolkit's global functions of a colliding name become templates") {
  const auto names = compat::colliding_names(
      "a.cu(1): error: function \"atomicAdd(double *, double)\" has already been defined\n"
      "a.cu(2): error: more than one operator \"*\" matches these operands:\n"
      "a.cu(3): error: identifier \"other\" is undefined\n");
  CHECK(names == std::set<std::string>{"atomicAdd", "operator"});
  const std::string text =
      "# 1 \"/cuda/a.h\" 1\n@static T atomicAdd(T* p) { f('}'); }\n#pragma x\n@inline\n# 9 "
      "\"/cuda/a.h\"\n"
      "H operator+=(H a);\nH& H::operator=(int);\nstruct S { S operator-(); };\nextern T "
      "atomicAdd(int);\n"
      "T f() { atomicAdd(p); }\n# 1 \"a.cu\"\nT atomicAdd(T* p);\n";
  const auto plain = base::replace_all(text, "@", "");
  CHECK(compat::make_overridable(plan::regions_of(plain), {"/cuda"}, names) ==
        base::replace_all(text, "@", "template <class...> "));
}

TEST_CASE("only the program's own files count in a survey") {
  CHECK(survey_of("# 1 \"a.cu\"\nx = __shfl (x, 1);\n").uses_maskless);
  CHECK(survey_of("# 1 \"/vendor/a.h\" 1 3\n__any(p);\n").uses_maskless);
  CHECK_FALSE(survey_of("# 1 \"/cuda/a.h\"\n__shfl(x, 1);\n").uses_maskless);
  CHECK_FALSE(
      survey_of("# 1 \"a.cu\"\nbits.any(); __shfl_sync(m, x, 1); T __any;\n").uses_maskless);
}

TEST_CASE("a survey notices code that a lower target leaves out") {
  const auto both = survey_of("# 1 \"a.cu\"\na<900>();\nb();\n");
  CHECK(survey_of("# 1 \"a.cu\"\na<610>();\n\nc();\n").lacks_code_of(both));
  const auto other_value = survey_of("# 1 \"a.cu\"\na<610>();\nb();\nc();\n");
  CHECK_FALSE(other_value.lacks_code_of(both));
  CHECK(other_value.differs_from(both));
  CHECK_FALSE(survey_of("# 1 \"a.cu\"\na<900>();\nb();\nc();\n").differs_from(both));
}

}  // namespace nvcc_guard::test
