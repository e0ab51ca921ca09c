#include <csignal>

#include "nvcc_guard/base/process.hpp"
#include "support/helpers.hpp"

namespace nvcc_guard::test {
namespace {

base::Captured run(const Strings& arguments) {
  return base::run_and_capture({arguments, base::Environment::current()});
}

}  // namespace

TEST_CASE("removing a tree does not follow links") {
  const Scratch scratch;
  const auto kept = scratch.write("kept/file", "x");
  scratch.write("doomed/file", "x");
  REQUIRE(base::make_link(scratch.path("kept"), scratch.path("doomed/link")));
  base::remove_tree(scratch.path("doomed"));
  CHECK(base::list_folder(scratch.path("")) == Strings{"kept"});
  CHECK(base::is_regular_file(kept));
}

TEST_CASE("arguments reach a program as they are") {
  const auto printed = run({"printf", "[%s]", "", "a b", "$HOME", "\"q\"", "back\\", "*"});
  CHECK(printed.output == R"([][a b][$HOME]["q"][back\][*])");
}

TEST_CASE("an exit status is told from a signal") {
  CHECK(run({"sh", "-c", "exit 9"}).status.code == 9);
  CHECK(run({"sh", "-c", "kill -9 $$"}).status.signal == SIGKILL);
  CHECK(base::contains(error_of([] { run({"no-such-program"}); }), "no-such-program"));
}

}  // namespace nvcc_guard::test
