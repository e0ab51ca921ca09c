#include "nvcc_guard/arch/catalogue.hpp"
#include "support/helpers.hpp"

namespace nvcc_guard::test {
namespace {

bool runs(std::string_view target, arch::Capability gpu) {
  return arch::runs_on(arch::Target::parse(target).value(), gpu);
}

std::string typed(std::string_view text) {
  Strings names;
  for (const auto& target : arch::parse_typed_target(text).value_or(std::vector<arch::Target>{})) {
    names.push_back(target.text());
  }
  return base::join(names, " ");
}

}  // namespace

TEST_CASE("SASS runs on later members of its generation, but not across Tegra") {
  CHECK(runs("sm_70", 75));
  CHECK(runs("sm_80", 89));
  CHECK_FALSE(runs("sm_86", 80));
  CHECK_FALSE(runs("sm_89", 90));
  CHECK_FALSE(runs("sm_87", 89));
  CHECK_FALSE(runs("sm_86", 87));
  CHECK(runs("sm_101", 110));
}

TEST_CASE("PTX runs on any later GPU, unless it has a suffix") {
  CHECK(runs("compute_35", 120));
  CHECK_FALSE(runs("compute_90", 89));
  CHECK(runs("compute_90a", 90));
  CHECK_FALSE(runs("compute_90a", 100));
  CHECK(runs("compute_100f", 103));
  CHECK_FALSE(runs("sm_100a", 103));
  CHECK_FALSE(runs("compute_100f", 120));
}

TEST_CASE("targets are read as people type them") {
  for (const auto* text : {"86", "8.6", "sm_86", "SM_86", "sm86"}) CHECK(typed(text) == "sm_86");
  CHECK(typed("9.0+PTX") == "sm_90 compute_90");
  CHECK(typed("10.0a") == "sm_100a");
  for (const auto* text : {"", "8", "8.", "8.60", "-86", "ampere"}) CHECK(typed(text).empty());
}

TEST_CASE("names that no toolkit had are not plausible, but future ones are") {
  CHECK_FALSE(arch::is_plausible({77}));
  CHECK_FALSE(arch::is_plausible({80, arch::Suffix::Specific}));
  CHECK_FALSE(arch::is_plausible({999}));
  CHECK(arch::is_plausible({130, arch::Suffix::Family}));
}

}  // namespace nvcc_guard::test
