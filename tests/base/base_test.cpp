#include <csignal>

#include "nvcc_guard/base/codec.hpp"
#include "nvcc_guard/base/file_streams.hpp"
#include "nvcc_guard/base/process.hpp"
#include "nvcc_guard/base/table.hpp"
#include "support/helpers.hpp"

namespace nvcc_guard::test {
namespace {

struct Sample {
  std::int64_t number = 0;
  Strings words;
  std::optional<base::Digest> digest;

  bool operator==(const Sample&) const = default;
  NVCC_GUARD_FIELDS(number, words, digest)
};

base::Captured run(const Strings& arguments) {
  return base::run_and_capture({arguments, base::Environment::current()});
}

}  // namespace

TEST_CASE("digests are BLAKE2b-160, and fields do not run together") {
  // From `printf abc | b2sum -l 160`.
  CHECK(base::digest_of("abc").hex() == "384264f676f39536840523f284921cdc68b6846b");
  CHECK(base::Hasher().add("ab").add("c").finish() != base::Hasher().add("a").add("bc").finish());
}

TEST_CASE("the codec round-trips, and refuses what is cut short or too long") {
  const Sample sample{-5, {"", std::string("a\0b", 3)}, base::digest_of("x")};
  const auto bytes = base::encode(sample);
  CHECK(base::decode<Sample>(bytes) == sample);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    CHECK_FALSE(base::decode<Sample>(bytes.substr(0, size)));
  }
  CHECK_FALSE(base::decode<Sample>(bytes + 'x'));
}

TEST_CASE("whole words are found") {
  CHECK(base::find_word("__shfl_up(__shfl(", "__shfl") == 10);
  CHECK_FALSE(base::contains_word("many", "any"));
}

TEST_CASE("every table in db/ has rows") {
  for (const auto& file : base::embedded_files()) {
    if (file.name.ends_with(".table")) CHECK_FALSE(base::read_table(base::stem(file.name)).empty());
  }
}

TEST_CASE("a replacement shows only once it is committed") {
  const Scratch scratch;
  const auto path = scratch.write("file", "old");
  {
    base::ReplacementFile abandoned(path);
    REQUIRE(abandoned.write("new"));
  }
  CHECK(base::read_file(path) == "old");
  CHECK(base::list_folder(scratch.path("")) == Strings{"file"});
  REQUIRE(base::replace_file(path, "new"));
  CHECK(base::read_file(path) == "new");
}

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
