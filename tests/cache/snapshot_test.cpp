#include "nvcc_guard/cache/source_scan.hpp"
#include "nvcc_guard/cache/take_snapshot.hpp"
#include "support/helpers.hpp"

namespace nvcc_guard::test {
namespace {

std::optional<base::Digest> digest(const std::string& path, const base::FileStatus& /*status*/) {
  return base::digest_file(path);
}

std::int64_t settled_now() {
  base::sleep_ms(25);
  return base::now_ns();
}

// src/a.cu includes late/lib/h.h, with early/ and missing/ before it on the include path.
class Project : public Scratch {
 public:
  explicit Project(const std::string& source = "#include \"lib/h.h\"\n") {
    write("early/other.h", "");
    inputs.sources = {write("src/a.cu", source), write("late/lib/h.h", "old")};
    inputs.include_folders = {path("missing/deep"), path("early"), path("late")};
  }

  std::variant<cache::Snapshot, cache::Bypass> take(std::int64_t started) const {
    cache::KnownSources known;
    return cache::take_snapshot(inputs, started, digest, known);
  }
  cache::Snapshot snapshot() const { return std::get<cache::Snapshot>(take(settled_now())); }

  cache::Inputs inputs;
};

}  // namespace

TEST_CASE("the scan finds each way to name a header") {
  const auto scan = cache::scan_source(
      "\xEF\xBB\xBF#include \"a.h\"\r\n  # include /* why */ <b.h>\n#if HAS(<c.h>) || \\\n "
      "__has_include(\"d.h\")\n"
      "#define NAME \"e.hpp\"\n#define TEXT \"hello\"\nchar* s = \"#include <no.h>\";\n");
  CHECK(scan.quoted == Strings{"a.h", "d.h", "e.hpp"});
  CHECK(scan.angled == Strings{"b.h", "c.h"});
  CHECK_FALSE(scan.computes_header_names);
  CHECK(cache::scan_source("#include NAME\n").computes_header_names);
  CHECK(cache::scan_source("s = __DATE__;").reads_clock);
  CHECK_FALSE(cache::scan_source("  // not __DATE__\n").reads_clock);
  CHECK(cache::scan_source("#embed \"x\"\n").embeds_files);
}

TEST_CASE("the scan says when it is not sure") {
  std::string overlapping;
  for (int line = 0; line < 100; ++line) overlapping += "# /*\n";
  for (const auto& text : Strings{overlapping,
                                  {"#\0if", 4},
                                  "#if __has_include(<a/**/b>)\n",
                                  "#pragma GCC dependency \"a\"\n"}) {
    CAPTURE(text);
    CHECK(cache::scan_source(text).unsure);
  }
  CHECK_FALSE(cache::scan_source("#if A // (<= 3 > 2)\n#error don't\n").unsure);
  CHECK(cache::scan_source("s = __DA\\\nTE__;").reads_clock);
  CHECK(cache::scan_source("/* a\n// b */ s = __DATE__;").reads_clock);
  CHECK(cache::scan_source("#include <a/*b>\n").angled == Strings{"a/*b"});
}

TEST_CASE("a header that appears anywhere earlier ends a snapshot") {
  for (const auto* source : {"#include \"lib/h.h\"\n", "#include PASTE(lib, h)\n"}) {
    for (const auto* place : {"src/lib/h.h", "early/lib/h.h", "missing/deep/lib/h.h"}) {
      CAPTURE(source, place);
      const Project project(source);
      auto snapshot = project.snapshot();
      project.write("early/unrelated.h", "");
      REQUIRE(cache::verify(snapshot, digest).changed.empty());
      project.write(place, "new");
      CHECK_FALSE(cache::verify(snapshot, digest).changed.empty());
    }
  }
}

TEST_CASE("a tested header that vanishes ends a snapshot") {
  const Project project("#if __has_include(<other.h>)\n");
  auto snapshot = project.snapshot();
  base::remove_file(project.path("early/other.h"));
  CHECK(cache::verify(snapshot, digest).changed == project.path("early/other.h"));
}

#ifndef _WIN32
TEST_CASE("a dangling link that comes alive ends a snapshot") {
  const Project project("#if __has_include(<link.h>)\n");
  REQUIRE(base::make_link(project.path("src/target.h"), project.path("early/link.h")));
  auto snapshot = project.snapshot();
  project.write("src/target.h", "");
  CHECK(cache::verify(snapshot, digest).changed == project.path("early/link.h"));
}
#endif

TEST_CASE("contents decide, and an equal file is read only once more") {
  const Project project;
  auto snapshot = project.snapshot();
  const auto identity = snapshot.identity();
  project.write("late/lib/h.h", "old");
  settled_now();
  CHECK(cache::verify(snapshot, digest).restamped);
  CHECK_FALSE(cache::verify(snapshot, digest).restamped);
  CHECK(snapshot.identity() == identity);
  project.write("late/lib/h.h", "new");
  CHECK(cache::verify(snapshot, digest).changed == project.path("late/lib/h.h"));
}

TEST_CASE("a change to any one of many files is found") {
  Project project;
  for (int number = 0; number < 600; ++number) {
    project.inputs.sources.push_back(
        project.write(std::to_string(number % 30) + "/" + std::to_string(number), "old"));
  }
  auto snapshot = project.snapshot();
  for (std::size_t index = 2; index < 32; ++index) {
    const auto& path = project.inputs.sources[index];
    REQUIRE(base::write_file(path, "new"));
    CHECK(cache::verify(snapshot, digest).changed == path);
    REQUIRE(base::write_file(path, "old"));
  }
}

TEST_CASE("nothing that changes during a compile gets into a snapshot") {
  const Project project;
  project.write("spare/lib/h.h", "new");
  const auto started = settled_now();
  SECTION("an edit") { project.write("late/lib/h.h", "new"); }
  SECTION("a new header that hides the old") { project.write("early/lib/h.h", "new"); }
  SECTION("a folder swapped for another") {
    base::remove_tree(project.path("late"));
    REQUIRE(base::rename_file(project.path("spare"), project.path("late")));
  }
#ifndef _WIN32
  SECTION("a folder swapped for a link") {
    base::remove_tree(project.path("late"));
    REQUIRE(base::make_link(project.path("spare"), project.path("late")));
  }
#endif
  CHECK(std::get<cache::Bypass>(project.take(started)) == cache::Bypass::InputTooNew);
}

}  // namespace nvcc_guard::test
