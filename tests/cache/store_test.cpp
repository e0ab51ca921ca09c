#include "cache/database.hpp"
#include "nvcc_guard/cache/bypass.hpp"
#include "nvcc_guard/cache/index.hpp"
#include "nvcc_guard/cache/record.hpp"
#include "support/helpers.hpp"

namespace nvcc_guard::test {
namespace {

class Store : public Scratch {
 public:
  cache::BlobStore blobs{path("blobs")};
  cache::Index index{path("index.sqlite"), blobs};

  cache::EntryId add(const std::string& key, const Strings& contents,
                     const std::string& variant = "") {
    cache::Entry entry{.id = {base::digest_of(key), base::digest_of(variant)}, .record = "r"};
    for (const auto& content : contents) entry.blobs.push_back(blobs.put(content).value());
    index.store(entry);
    return entry.id;
  }
  std::size_t variants(const std::string& key) { return index.find(base::digest_of(key)).size(); }
  bool has_blob(const std::string& content) const {
    return base::is_regular_file(blobs.path(base::digest_of(content)));
  }
};

}  // namespace

TEST_CASE("blobs of any size come back whole, and are compressed") {
  const Store store;
  Random random;
  for (const std::size_t size : {0U, 1U, 32U * 1024, 128U * 1024, 3'000'001U}) {
    std::string content(size, '\0');
    for (auto& byte : content) byte = static_cast<char>(random.below(4));
    const auto blob = store.blobs.put(content).value();
    CHECK((store.blobs.get(blob) == content));
    REQUIRE(store.blobs.extract(blob, store.path("out")));
    CHECK((base::read_file(store.path("out")) == content));
    CHECK(blob.size_on_disk < 64 + size / 2);
  }
}

TEST_CASE("a blob damaged at any byte gives the right content or none") {
  const Store store;
  const std::string content = "some text, some text, and a little more text";
  const auto blob = store.blobs.put(content).value();
  const auto path = store.blobs.path(blob.digest);
  const auto good = base::read_file(path).value();
  for (std::size_t at = 0; at < good.size(); ++at) {
    auto flipped = good;
    flipped[at] = static_cast<char>(~flipped[at]);
    for (const auto& damaged : {flipped, good.substr(0, at)}) {
      REQUIRE(base::write_file(path, damaged));
      store.write("out", "untouched");
      const bool extracted = store.blobs.extract(blob, store.path("out"));
      CHECK(base::read_file(store.path("out")) == (extracted ? content : "untouched"));
      CHECK(base::is_regular_file(path) == extracted);
    }
  }
}

TEST_CASE("a record opens only under its own key, and undamaged") {
  const auto key = base::digest_of("key");
  auto sealed = cache::seal({.timings = {{"a.o", "cicc", ""}}}, key);
  CHECK(cache::unseal(sealed, key).value().timings.at(0).source == "a.o");
  CHECK_FALSE(cache::unseal(sealed, base::digest_of("other")));
  CHECK_FALSE(cache::unseal(base::replace_all(sealed, "a.o", "b.o"), key));
}

TEST_CASE("eviction takes the least recently used, and spares shared blobs") {
  Store store;
  const auto first = store.add("first", {"one", "shared"});
  store.add("second", {"two", "shared"});
  store.add("third", {"three"});
  store.index.record({{first}, {}, {}});
  REQUIRE(store.index.evict(store.index.stats().bytes - 1));
  CHECK(store.variants("first") + store.variants("third") == 2);
  CHECK(store.variants("second") == 0);
  CHECK_FALSE(store.has_blob("two"));
  CHECK(store.has_blob("shared"));
  REQUIRE(store.index.evict(0));
  CHECK(store.index.stats().bytes == 0);
  CHECK_FALSE(store.has_blob("shared"));
}

TEST_CASE("a key keeps a bounded number of variants, and a replaced one frees its blobs") {
  Store store;
  for (int variant = 0; variant < 40; ++variant)
    store.add("key", {"same"}, std::to_string(variant));
  CHECK(store.variants("key") == 16);
  store.add("other", {"old", "kept"});
  store.add("other", {"new", "kept"});
  CHECK_FALSE(store.has_blob("old"));
  CHECK(store.has_blob("kept"));
}

TEST_CASE("an index from a newer release is refused and left as it is") {
  const Scratch scratch;
  const auto path = scratch.path("index.sqlite");
  cache::Database(path).run_script("CREATE TABLE future (x); PRAGMA user_version = 999");
  const auto before = base::read_file(path);
  const auto error =
      error_of([&] { const cache::Index index(path, cache::BlobStore(scratch.path("blobs"))); });
  CHECK(base::contains(error, "format 999, from a newer nvcc-guard"));
  CHECK((base::read_file(path) == before));
}

TEST_CASE("the table of bypass reasons is in the order of the enumeration") {
  CHECK(cache::name_of(cache::Bypass::CacheOff) == "cache-off");
  CHECK(cache::name_of(cache::Bypass::ReadsClock) == "reads-clock");
  CHECK(cache::name_of(cache::Bypass::StoreFailed) == "store-failed");
}

}  // namespace nvcc_guard::test
