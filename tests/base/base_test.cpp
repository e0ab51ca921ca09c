#include "nvcc_guard/base/codec.hpp"
#include "nvcc_guard/base/file_streams.hpp"
#include "nvcc_guard/base/table.hpp"
#include "nvcc_guard/base/windows_words.hpp"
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

TEST_CASE("words come back from a Windows command line as they were") {
  // The examples of Microsoft's "Parsing C command-line arguments".
  CHECK(base::split_windows_words(R"(a\\\b d"e f"g h)") == Strings{R"(a\\\b)", "de fg", "h"});
  CHECK(base::split_windows_words(R"(a\\\"b c d)") == Strings{R"(a\"b)", "c", "d"});
  CHECK(base::split_windows_words(R"(a\\\\"b c" d e)") == Strings{R"(a\\b c)", "d", "e"});
  CHECK(base::split_windows_words(R"(a"b"" c d)") == Strings{R"(ab" c d)"});
  Random random;
  for (int round = 0; round < 2000; ++round) {
    Strings words(random.below(4));
    for (auto& word : words) {
      while (!random.one_in(5)) word += random.pick(std::string_view("a \t\\\""));
    }
    REQUIRE(base::split_windows_words(base::join_windows_words(words)) == words);
  }
}

}  // namespace nvcc_guard::test
