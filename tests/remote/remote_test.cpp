#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/cache/record.hpp"
#include "nvcc_guard/remote/address.hpp"
#include "nvcc_guard/remote/circuit_breaker.hpp"
#include "nvcc_guard/remote/manifest.hpp"
#include "nvcc_guard/remote/store.hpp"
#include "support/catch.hpp"

namespace nvcc_guard::remote {
namespace {

std::string from_hex(const std::string& hex) {
  std::string bytes;
  for (std::size_t at = 0; at < hex.size(); at += 2)
    bytes += static_cast<char>(std::stoi(hex.substr(at, 2), nullptr, 16));
  return bytes;
}

// What a build that never stops asking waits in all, where no answer is a hit.
std::int64_t cost_of_a_server(std::int64_t reply_ms) {
  CircuitBreaker breaker;
  std::int64_t cost = 0;
  for (std::int64_t now = kPauseMs; now < 60 * kPauseMs; now += 500) {
    if (breaker.take_turn_to_probe(now)) breaker.note_probe(reply_ms);
    if (!breaker.may_ask(now)) continue;
    const auto limit = breaker.limit_ms();
    cost += std::min(reply_ms, limit);
    reply_ms > limit ? breaker.note_failure(limit, now) : breaker.note_reply(reply_ms, 0, now);
  }
  return cost;
}

TEST_CASE("a slow server costs an hour's build less than two seconds") {
  for (auto reply_ms = kPromptMs + 1; reply_ms < 3000; reply_ms += 37)
    CHECK(cost_of_a_server(reply_ms) <= kBudgetMs + kPromptMs);
}

TEST_CASE("hits pay for a server's slowness") {
  CircuitBreaker breaker;
  for (int round = 0; round < 100; ++round) breaker.note_reply(300, round % 4 == 0 ? 2000 : 0, 0);
  CHECK_FALSE(breaker.paused());
}

TEST_CASE("a pause ends with a prompt probe, or with the next build") {
  CircuitBreaker breaker;
  breaker.note_failure(kLongestWaitMs, 0);
  CHECK_FALSE(breaker.may_ask(kPauseMs - 1));
  CHECK_FALSE(breaker.take_turn_to_probe(kPauseMs - 1));

  SECTION("a probe") {
    REQUIRE(breaker.take_turn_to_probe(kPauseMs));
    breaker.note_probe(5);
    CHECK(breaker.may_ask(kPauseMs));
    CHECK(breaker.limit_ms() == kBudgetMs - kLongestWaitMs);
  }
  SECTION("a build") {
    CHECK(breaker.may_ask(2 * kPauseMs));
    CHECK(breaker.limit_ms() == kLongestWaitMs);
  }
}

TEST_CASE("a manifest keeps the newest variants, and opens only under its key") {
  const auto key = base::digest_of("key");
  std::string bytes = "not a manifest";
  for (int number = 0; number < 20; ++number) {
    const auto text = std::to_string(number % 10);
    bytes = manifest_with(bytes, {.id = {key, base::digest_of(text)}, .record = text});
  }
  const auto entries = read_manifest(bytes, key).value();
  CHECK(entries.size() == 8);
  CHECK(entries.front().record == "9");
  CHECK_FALSE(read_manifest(bytes, base::digest_of("other")));
  for (std::size_t size = 0; size < bytes.size(); ++size)
    CHECK_FALSE(read_manifest(bytes.substr(0, size), key));
}

TEST_CASE("what release 7a30b18 uploaded is read, and is written in the same bytes") {
  const auto key = base::Digest::from_bytes(from_hex("042c85c5f68b6e3dcbf96edc43e59f9f9fb88513"));
  const auto manifest = from_hex(
      "4e474d31992a0919935a0feecd86e4d8797b409c638ed476014a7abbc1c9c183421ff40411dbb19ac8e3d39e"
      "ce81014e475231b985a4efcd6ac9514a10d96e254dc1d616ba549b000001f27c1ec3b9a032cbf602a1f143d6"
      "af002f86591d000000021e40b97f3e745b0a1e4ea1a7e7907020d21a4175c901c7014a730142228d3f13b62f"
      "d81a8398209c5f85298321460000008d086215b9dc096c0d3ccee6ec4419aaa4fbcdd9eba700000000000000");
  const auto packed = from_hex(
      "4e4742314a730142228d3f13b62fd81a8398209c5f85298328b52ffd24210901005f64346539306164365f34"
      "5f615f63755f663237633165633362396130333263628b231e49");
  const auto entry = read_manifest(manifest, key).value().at(0);
  const auto blob = cache::unseal(entry.record, key).value().files.at(1);
  CHECK(cache::BlobStore::is_sound(blob, packed));
  CHECK(manifest_with("", entry) == manifest);
  CHECK(manifest_name(key) == "v1-m-042c85c5f68b6e3dcbf96edc43e59f9f9fb88513");
  CHECK(blob_name(blob.digest) == "v1-b-4a730142228d3f13b62fd81a8398209c5f852983");
}

TEST_CASE("a blob from elsewhere must hash to its name") {
  const base::TemporaryFolder folder(".");
  const cache::BlobStore store(folder.path());
  const auto good = store.put("good").value();
  const auto evil = store.put("evil").value();
  const auto packed = [&](const cache::Blob& blob) {
    return base::read_file(store.path(blob.digest)).value();
  };
  CHECK(cache::BlobStore::is_sound(good, packed(good)));
  CHECK_FALSE(cache::BlobStore::is_sound(
      good, base::replace_all(packed(evil), evil.digest.view(), good.digest.view())));
}

TEST_CASE("addresses are read as people write them, and shown without secrets") {
  const auto address = Address::parse("HTTPS://me:p@ss%2Fw%3Ard@[::1]:8443/a/b/").value();
  CHECK(address.user == "me");
  CHECK(address.password == "p@ss/w:rd");
  CHECK(address.text() == "https://[::1]:8443/a/b");
  CHECK(Address::parse("http://u:p@a/me@b/c").value().text() == "http://a/me@b/c");
  CHECK(Address::parse("redis://secret@host/3").value().password == "secret");
  for (const auto* bad : {"ftp://host", "redis://host/name", "http://host:0", "http://h?x", "host"})
    CHECK_FALSE(Address::parse(bad));
}

TEST_CASE("the token is the password of a user who has none") {
  const auto credentials = [](std::string_view url) {
    const auto address = Address::parse(url, "token").value();
    return address.user + ':' + address.password;
  };
  CHECK(credentials("rediss://ci@host") == "ci:token");
  CHECK(credentials("redis://host") == ":token");
  CHECK(credentials("redis://ci:own@host") == "ci:own");
  CHECK(credentials("https://ci@host") == "ci:token");
}

TEST_CASE("a folder's URL may hold any character") {
  const auto path = base::join_path(base::current_folder(), "me@lab/100%41 #1?");
  CHECK(Address::parse(url_of_folder(path) + '/').value().path == path);
  if (base::kIsWindows) {
    CHECK(Address::parse("file:///C:/a").value().path == "C:/a");
    CHECK(Address::parse("file://server/a").value().path == "//server/a");
    return;
  }
  CHECK(Address::parse("FILE://localhost/a%20b").value().path == "/a b");
  for (const auto* bad : {"file://relative/path", "file://", "file:///", "file:///a%00"})
    CHECK_FALSE(Address::parse(bad));
}

TEST_CASE("a path is escaped for S3 once") {
  CHECK(canonical_path("/g++/a=b/~c-d_e.f") == "/g%2B%2B/a%3Db/~c-d_e.f");
  CHECK(canonical_path("/g%2b%2B/100%") == "/g%2B%2B/100%25");
}

TEST_CASE("a list opens only whole and under its name, and its pointer is no record") {
  const auto key = base::digest_of("key");
  const auto list = unique_digest();
  const auto bytes = write_list({{key, {{key, 1, 2}}}}, list);
  CHECK(read_list(bytes, list).at(0).blobs.at(0).size_on_disk == 2);
  CHECK(read_list(bytes, unique_digest()).empty());
  for (std::size_t size = 0; size < bytes.size(); ++size)
    CHECK(read_list(bytes.substr(0, size), list).empty());

  auto entries = read_manifest(manifest_with("", list_pointer(key, list)), key).value();
  CHECK_FALSE(cache::unseal(entries.at(0).record, key));
  CHECK(take_list_pointer(entries) == list);
  CHECK(entries.empty());
}

TEST_CASE("no secret is left in what a server echoes") {
  const Config config{.url = "https://me:pass@host",
                      .token = "password",
                      .proxy = "http://u:hidden@proxy",
                      .s3_session = "session"};
  const Fault fault(Cause::Server, "password pass session 'http://u:hidden@proxy'\x1b.", "pass on");
  CHECK(describe(fault, config) == "*** *** *** '***@proxy'; pass on");
}

}  // namespace
}  // namespace nvcc_guard::remote
