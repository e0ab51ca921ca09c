// A short, seeded run of the fuzz targets. `./dev fuzz` runs them under libFuzzer.
#include "support/helpers.hpp"
#include "targets.hpp"

namespace nvcc_guard::test {
namespace {

std::string mutated(std::string text, Random& random) {
  for (auto edits = 1 + random.below(4); edits > 0 && !text.empty(); --edits) {
    const auto at = random.below(text.size());
    const auto size = 1 + random.below(12);
    switch (random.below(4)) {
      case 0:
        text.erase(at, size);
        break;
      case 1:
        text.insert(random.below(text.size()), text.substr(at, size));
        break;
      case 2:
        text[at] = random.pick(std::string_view("\"\\$ \n,=[]-#09"));
        break;
      default:
        text[at] = static_cast<char>(random.below(256));
    }
  }
  return text;
}

}  // namespace

TEST_CASE("no parser crashes or throws on damaged input") {
  Random random;
  for (const auto& target : fuzz::targets()) {
    CAPTURE(target.name);
    const auto seeds = target.seeds();
    for (const auto& seed : seeds) CHECK(target.run(seed));
    for (int round = 0; round < 3000; ++round) {
      const auto input = mutated(random.pick(seeds), random);
      CAPTURE(input);
      REQUIRE_NOTHROW(target.run(input));
    }
  }
}

}  // namespace nvcc_guard::test
