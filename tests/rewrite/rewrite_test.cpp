#include "nvcc_guard/rewrite/edits.hpp"
#include "nvcc_guard/rewrite/launch_bounds.hpp"
#include "nvcc_guard/rewrite/names.hpp"
#include "nvcc_guard/rewrite/ptx.hpp"
#include "nvcc_guard/rewrite/summary.hpp"
#include "support/helpers.hpp"

namespace nvcc_guard::test {
namespace {

constexpr arch::Limits kAmpere{1536, 16};

// The directives that are left of a kernel's, on sm_86.
std::string bounded(const std::string& directives) {
  const auto ptx = ".entry k(\n.param .u64 p\n)\n" + directives + "\n{\nret;\n}\n";
  const auto edited = rewrite::with_bounds(ptx, rewrite::find_excess_bounds(ptx, kAmpere));
  const auto start = edited.find(')') + 1;
  return base::join(base::split(edited.substr(start, edited.find('{') - start), " \n"), " ");
}

rewrite::SourceSummary summary_of(const std::string& text) {
  return rewrite::summarise({text, {{"/cuda"}, "/shims"}});
}

// For each `name` in turn: whether it is sure to be none of the program's own.
std::string lookups(const std::string& code) {
  const rewrite::Source source("# 1 \"a.cu\"\n" + code, {});
  std::string answers;
  for (const auto at : source.program().named("name"))
    answers += rewrite::means_nothing_own(source.program(), at) ? 'y' : 'n';
  return answers;
}

}  // namespace

TEST_CASE("maskless instructions are told from masked ones") {
  for (const auto* code :
       {"shfl.up.b32 a|p, b, 1, 0;", "@p vote.any.pred p, q;", "\"\\n\\tvote.ballot.b32 %0,p;\""}) {
    CHECK(rewrite::has_maskless_opcode(code));
  }
  for (const auto* code : {"shfl.sync.up.b32 a, b, 1, 0, -1;", "vote.ballot.sync.b32 a, p, m;",
                           "my_vote.any.x", "vote.count"}) {
    CHECK_FALSE(rewrite::has_maskless_opcode(code));
  }
}

TEST_CASE("synchronising keeps lines, guards and comments") {
  CHECK(rewrite::synchronise("// shfl.up.b32 a;\nL: @!p shfl.idx.b32 a|q,\n b, 1, 31; ret;") ==
        "// shfl.up.b32 a;\nL: { .reg .b32 nvcc_guard_lanes; activemask.b32 nvcc_guard_lanes; "
        "vote.sync.ballot.b32 nvcc_guard_lanes, !p, nvcc_guard_lanes; "
        "@!p shfl.sync.idx.b32 a|q,\n b, 1, 31, nvcc_guard_lanes; } ret;");
}

TEST_CASE("relabelling keeps the rest of the directive") {
  CHECK(rewrite::with_target("x\n.target sm_90a, debug\ny", 61) == "x\n.target sm_61, debug\ny");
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

TEST_CASE("only the program's own files count in a summary") {
  CHECK(summary_of("# 1 \"a.cu\"\nx = __shfl (x, 1);\n").uses_maskless);
  CHECK(summary_of("# 1 \"/vendor/a.h\" 1 3\n__any(p);\n").uses_maskless);
  CHECK_FALSE(summary_of("# 1 \"/cuda/a.h\"\n__shfl(x, 1);\n").uses_maskless);
  CHECK_FALSE(
      summary_of("# 1 \"a.cu\"\nbits.any(); __shfl_sync(m, x, 1); T __any;\n").uses_maskless);
}

TEST_CASE("a summary notices code that a lower target leaves out") {
  const auto both = summary_of("# 1 \"a.cu\"\na<900>();\nb();\n");
  CHECK(summary_of("# 1 \"a.cu\"\na<610>();\n\nc();\n").lacks_code_of(both));
  const auto other_value = summary_of("# 1 \"a.cu\"\na<610>();\nb();\nc();\n");
  CHECK_FALSE(other_value.lacks_code_of(both));
  CHECK(other_value.differs_from(both));
  CHECK_FALSE(summary_of("# 1 \"a.cu\"\na<900>();\nb();\nc();\n").differs_from(both));
}

TEST_CASE("a name is the toolkit's only where nothing of the program's can hide it") {
  CHECK(lookups("void f() { name(); if (ok && name()) return name(); x = a * name(1); }") ==
        "yyyy");
  CHECK(lookups("struct S { int name(); int g() { return name() + ::name(); } }; int f() { return "
                "name(); }") == "nnyy");
  CHECK(lookups("struct S { int name(); }; int S::g() { return name(); } struct D : S { int h() { "
                "name(); } };") == "nnn");
  CHECK(lookups("namespace n { T* name; } namespace n { void f() { name; } } void g() { name; "
                "n::name; }") == "nnyn");
  CHECK(lookups("namespace n { int name(); } using namespace n; void g() { name(); }") == "nn");
  CHECK(lookups("void f(const V<int>& name) { name; } void g() { name; s.name; p->name; }") ==
        "nnynn");
  CHECK(lookups("enum { a, name }; void g() { name; }") == "nn");
  CHECK(lookups("enum class E { name }; void g() { int a, b; name; }") == "ny");
  CHECK(lookups("void f() { int a, name; name; } void g() { name; }") == "nny");
  CHECK(lookups("int (*name)(int); void g() { name(1); }") == "nn");
}

TEST_CASE("edits that overlap are an error") {
  const std::string text = "one two";
  rewrite::Edits edits(text);
  edits.replace(std::string_view(text).substr(0, 3), "1");
  edits.insert_after(std::string_view(text).substr(0, 3), ",");
  CHECK(edits.applied() == "1, two");
  edits.replace(std::string_view(text).substr(2, 3), "x");
  CHECK(base::contains(error_of([&] { edits.applied(); }), "would edit the same code"));
}

TEST_CASE("each file has an owner, which a system header's macro does not change") {
  const rewrite::Source source(
      "# 1 \"a.cu\"\n# 1 \"/cuda/b.h\" 1 3\n# 1 \"/usr/c.h\" 1 3\n# 1 \"/shims/d.h\" 1\n# 2 "
      "\"a.cu\" 3\n",
      {{"/cuda"}, "/shims"});
  CHECK(source.owner_of("a.cu") == rewrite::Owner::User);
  CHECK(source.owner_of("/cuda/b.h") == rewrite::Owner::Toolkit);
  CHECK(source.owner_of("/usr/c.h") == rewrite::Owner::Library);
  CHECK(source.owner_of("/shims/d.h") == rewrite::Owner::Shim);
  CHECK(source.owner_of("/cuda-project/e.h") == rewrite::Owner::User);
}

}  // namespace nvcc_guard::test
