#include "cache/database.hpp"
#include "nvcc_guard/cache/record.hpp"
#include "nvcc_guard/cache/snapshot.hpp"
#include "support/helpers.hpp"

namespace nvcc_guard::test {

TEST_CASE("the records and blobs of the first release open whole") {
  const std::string state = NVCC_GUARD_FIXTURES "/release-1/state";
  const Scratch scratch;
  cache::Database index(
      scratch.write("index.sqlite", base::read_required_file(state + "/index/index.sqlite")));
  const cache::BlobStore blobs(state + "/blobs");
  int records = 0;
  for (auto row = index.query("SELECT key, record FROM entries"); row.next(); ++records) {
    const auto record = cache::unseal(row.text(1), row.digest(0));
    REQUIRE(record);
    for (const auto& blob : record->blobs()) CHECK(blobs.get(blob));
    if (record->inputs) CHECK(base::decode<cache::Snapshot>(blobs.get(*record->inputs).value()));
  }
  CHECK(records == 7);
}

}  // namespace nvcc_guard::test
