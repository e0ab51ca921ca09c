#include "nvcc_guard/daemon/service.hpp"

#include "support/helpers.hpp"

namespace nvcc_guard::test {
namespace {

using daemon::kHeaderSize;

class Daemon : public Scratch {
 public:
  daemon::Service service{{path("state")}};

  template <class Request>
  typename Request::Reply call(daemon::ClientId client, const Request& request) {
    const auto reply =
        service.handle(client, {.kind = Request::kKind}, base::encode(request)).value();
    return base::decode<typename Request::Reply>(reply.substr(kHeaderSize)).value();
  }
};

}  // namespace

TEST_CASE("a header is refused if it is foreign or promises too much") {
  const auto header = [](std::size_t size) {
    return daemon::frame(daemon::Kind::Store, std::string(size, 'x')).substr(0, kHeaderSize);
  };
  CHECK(header(1) == std::string("NVCG\2\0\13\0\1\0\0\0", kHeaderSize));
  CHECK(daemon::parse_header(header(daemon::kMostBodyBytes)));
  CHECK_FALSE(daemon::parse_header(header(daemon::kMostBodyBytes + 1)));
  CHECK_FALSE(daemon::parse_header("GET / HTTP/1"));
}

TEST_CASE("another version gets only status and stop") {
  Daemon daemon;
  const auto kind_of_reply = [&](daemon::Kind kind) {
    const auto reply = daemon.service.handle(1, {99, kind}, base::encode(true)).value();
    return daemon::parse_header(reply.substr(0, kHeaderSize)).value().kind;
  };
  CHECK(kind_of_reply(daemon::Kind::Stats) == daemon::Kind::Refused);
  CHECK(kind_of_reply(daemon::Kind::Status) == daemon::Kind::Status);
  CHECK(kind_of_reply(daemon::Kind::Stop) == daemon::Kind::Stop);
}

TEST_CASE("claimed work is busy until its owner lets go, leaves or falls silent") {
  Daemon daemon;
  const daemon::Lookup claim{base::digest_of("work"), true};
  REQUIRE_FALSE(daemon.call(1, claim).busy);
  REQUIRE_FALSE(daemon.call(1, claim).busy);
  REQUIRE(daemon.call(2, claim).busy);
  SECTION("lets go") { daemon.call(1, daemon::Release{claim.key}); }
  SECTION("leaves") { daemon.service.disconnect(1); }
  SECTION("falls silent") { base::sleep_ms(daemon::kSilenceLimitMs); }
  CHECK_FALSE(daemon.call(2, claim).busy);
  CHECK(daemon.call(3, claim).busy);
}

TEST_CASE("spare cores are shared between wrappers") {
  Daemon daemon;
  daemon.call(1, daemon::Lanes{1});
  CHECK(daemon.call(2, daemon::Lanes{1, 3}).ok);
  CHECK_FALSE(daemon.call(1, daemon::Lanes{1, 3}).ok);
  daemon.service.disconnect(2);
  CHECK(daemon.call(1, daemon::Lanes{1, 3}).ok);
}

TEST_CASE("a file's digest is remembered only for its stamp") {
  Daemon daemon;
  daemon.call(1, daemon::FileDigest{{"cicc", 7, base::digest_of("x")}});
  CHECK(daemon.call(1, daemon::FileDigest{{"cicc", 7}}).digest == base::digest_of("x"));
  CHECK_FALSE(daemon.call(1, daemon::FileDigest{{"cicc", 8}}).digest);
}

}  // namespace nvcc_guard::test
