#include "support/scripted_frontend.hpp"

namespace nvcc_guard::test {
namespace {

std::string missed(std::string_view name, std::string_view place = "a.cu(1)") {
  return std::string(place).append(": error: identifier \"").append(name) + "\" is undefined\n";
}

// It stops at its first error.
std::string first_error(const std::string& text, int /*attempt*/) {
  if (base::contains(text, "cudaThreadExit")) return missed("cudaThreadExit");
  if (base::contains(text, "cudaThreadSynchronize"))
    return missed("cudaThreadSynchronize", "a.cu(2)");
  return base::contains(text, "typo") ? missed("typo", "a.cu(3)") : "";
}

}  // namespace

TEST_CASE("a file that compiles gets one attempt and no repair") {
  ScriptedFrontend frontend("texture<float> t;", "");
  const auto outcome = frontend.run();
  CHECK((outcome.succeeded && outcome.repairs.empty() && outcome.findings.empty()));
  CHECK(frontend.attempts == 1);
}

TEST_CASE("the loop goes on for as long as there are new fixes") {
  ScriptedFrontend frontend("cudaThreadExit();\ncudaThreadSynchronize();", first_error);
  const auto outcome = frontend.run();
  CHECK((outcome.succeeded && frontend.attempts == 3));
  REQUIRE(outcome.findings.size() == 2);
  CHECK(outcome.findings[1].message.starts_with(
      "cudaThreadSynchronize was removed in CUDA 13.0; using cudaDeviceSynchronize;"));
  CHECK(outcome.findings[1].places ==
        std::vector<policy::Place>{{"a.cu", 2, "cudaThreadSynchronize", "cudaDeviceSynchronize"}});
}

TEST_CASE("a repaired file that still fails says what was tried") {
  const auto outcome = ScriptedFrontend("cudaThreadExit();\n\ntypo;", first_error).run();
  CHECK_FALSE((outcome.succeeded || outcome.show_first_errors));
  REQUIRE(outcome.findings.size() == 1);
  CHECK(outcome.findings[0].message ==
        "tried renamed (cudaThreadExit), and the errors above remain");
}

TEST_CASE("the first errors are shown if the repairs did not help, or show in the last") {
  const auto same = [](const std::string& /*text*/, int /*attempt*/) { return missed("FLT_MAX"); };
  CHECK(ScriptedFrontend("FLT_MAX", same).run().show_first_errors);
  const auto ours = [](const std::string& /*text*/, int attempt) {
    return missed(attempt == 0 ? "FLT_MAX" : "__nvcc_guard_f");
  };
  CHECK(ScriptedFrontend("FLT_MAX", ours).run().show_first_errors);
}

TEST_CASE("the compiler is asked which of a line's names it means, once") {
  const std::string code =
      "struct S { int cudaThreadExit(); int f() { return cudaThreadExit(); } }; int g() { "
      "cudaThreadExit(); }";
  ScriptedFrontend answers(code, [](const std::string& text, int attempt) {
    if (attempt == 2) return std::string();
    return missed("cudaThreadExit", base::contains(text, "\"a.cu?nvcc-guard-2\"")
                                        ? "a.cu?nvcc-guard-2(1)"
                                        : "a.cu(1)");
  });
  CHECK(answers.run().succeeded);
  CHECK(answers.code() == base::replace_all(code, "g() { cudaThreadExit", "g() { cudaDeviceReset"));

  ScriptedFrontend silent(code, first_error);
  CHECK(silent.run().repairs.fixes.empty());
  CHECK(silent.attempts == 2);
}

TEST_CASE("skipped repairs, probes and files without CUDA are left alone") {
  ScriptedFrontend skipped("cudaThreadExit();", first_error);
  skipped.settings.skipped = {"renamed"};
  CHECK(skipped.run().findings.empty());
  ScriptedFrontend probe("cudaThreadExit();", first_error);
  probe.context.is_probe = true;
  CHECK(probe.run().repairs.empty());
  ScriptedFrontend other("FLT_MAX", missed("FLT_MAX"));
  other.context.input = repair::Input::Cxx;
  other.toolkit.include_folders.clear();
  CHECK(other.run().repairs.empty());
}

TEST_CASE("a record with a key or a hook that is not known is refused") {
  const auto load = [](std::string_view text) {
    const std::vector<base::EmbeddedFile> records{{"repairs/cuda/one.toml", text}};
    return repair::Registry(records, {}).repairs().front().rules.size();
  };
  CHECK(load("kinds = 'undeclared'\n[[rule]]\nsubjects = 'a'\n[[rule]]\nsubjects = 'b'") == 2);
  CHECK_THROWS(load("[[rule]]\nsubject = 'a'"));
  CHECK_THROWS(load("[[rule]]\ninputs = 'fortran'"));
  CHECK_THROWS(load("hook = 'none'"));
}

}  // namespace nvcc_guard::test
