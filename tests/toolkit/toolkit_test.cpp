#include "nvcc_guard/toolkit/toolkit.hpp"

#include "nvcc_guard/toolkit/host_compiler.hpp"
#include "support/helpers.hpp"

namespace nvcc_guard::test {

TEST_CASE("architectures come from the allowed values, not from the prose") {
  const auto found = toolkit::architectures_in_help(
      "Say '--gpu-code=sm_35' or 'sm_30'.\n Allowed values for this option:  "
      "'compute_130f','lto_75',\n"
      "   'sm_75','all'.\n Then 'sm_20'.");
  CHECK(found == std::vector<arch::Arch>{{75}, {130, arch::Suffix::Family}});
}

TEST_CASE("the catalogue gives each old toolkit's floor and ceiling") {
  const auto range = [](int major, int minor) {
    const auto desktop = toolkit::Toolkit::from_catalogue({major, minor}).desktop();
    return std::pair(desktop.front(), desktop.back());
  };
  CHECK(range(9, 2) == std::pair(30, 70));
  CHECK(range(10, 2) == std::pair(30, 75));
  CHECK(range(11, 0) == std::pair(35, 80));
  CHECK(range(11, 8) == std::pair(35, 90));
}

#ifndef _WIN32
TEST_CASE("the real host compiler's parts and folders are found") {
  const Scratch scratch;
  const auto compiler = toolkit::probe_host_compiler(
      {"g++", "-I" + scratch.path("not yet")}, base::Environment::current(), scratch.path(""));
  REQUIRE(compiler);
  CHECK(base::has(compiler.value().include_folders, scratch.path("not yet")));
  CHECK(base::has(compiler.value().include_folders, "/usr/include"));
  for (const std::string_view part : {"/cc1plus", "as"}) {
    CHECK(base::any_of(compiler.value().programs,
                       [&](const auto& path) { return path.ends_with(part); }));
  }
  CHECK_FALSE(
      toolkit::probe_host_compiler({"true"}, base::Environment::current(), scratch.path("")));
}

#endif

}  // namespace nvcc_guard::test
