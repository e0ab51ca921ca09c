#include "config/setting_values.hpp"
#include "nvcc_guard/config/settings.hpp"
#include "nvcc_guard/exec/capacity.hpp"
#include "support/helpers.hpp"

namespace nvcc_guard::test {
namespace {

config::Settings load(const std::string& config, Strings variables = {}) {
  const Scratch scratch;
  scratch.write("nvcc-guard/config.toml", config);
  variables.push_back((base::kIsWindows ? "APPDATA=" : "XDG_CONFIG_HOME=") + scratch.path(""));
  return config::load_settings(base::Environment(variables));
}

}  // namespace

TEST_CASE("sizes are read as people type them") {
  for (const auto* text : {"10G", "10 GiB", "10g", "10240M"})
    CHECK(config::parse_size(text) == std::int64_t{10} << 30U);
  CHECK(config::parse_size("1.5 MB") == 1'500'000);
  for (const auto* text : {"", "G", "-1G", "0", "10X", "1,5G", "nan", "1e99"})
    CHECK_FALSE(config::parse_size(text));
}

TEST_CASE("a variable wins over the file, which may have a BOM and CRLF") {
  const auto settings =
      load("\xEF\xBB\xBFjobs = 3\r\ngpus = [9.0, \"sm_86\", 75]\r\nquiet = true\r\n",
           {"NVCC_GUARD_JOBS=5", "NVCC_GUARD_WARP= Lockstep ", "NVCC_GUARD_QUIET="});
  CHECK(settings.jobs == 5);
  CHECK(settings.gpus == std::vector{75, 86, 90});
  CHECK(settings.policy.warp == policy::WarpSetting::Lockstep);
  CHECK(settings.quiet);
}

TEST_CASE("a bad setting is named with its place and what is allowed") {
  CHECK(error_of([] { load("\nwarp = \"fast\""); })
            .ends_with(
                "config.toml:2: warp cannot be \"fast\"; it takes auto, lockstep or independent"));
  CHECK(base::contains(error_of([] { load("wrap = 1"); }),
                       "config.toml:1: there is no setting \"wrap\"; did you mean warp?"));
  CHECK(base::contains(error_of([] { load("\n\njobs = "); }), "config.toml:3: "));
  CHECK(error_of([] {
          load("", {"NVCC_GUARD_GPUS=7.7"});
        }).starts_with("NVCC_GUARD_GPUS: gpus cannot be"));
}

TEST_CASE("more steps start only where memory allows for them to grow") {
  constexpr std::uint64_t kGiB = 1U << 30U;
  CHECK(exec::steps_that_fit(3 * kGiB, {0}) == 0);
  CHECK(exec::steps_that_fit(4 * kGiB, {0}) == 1);
  CHECK(exec::steps_that_fit(16 * kGiB, {0, 0}) == 6);
  CHECK(exec::steps_that_fit(12 * kGiB, {8 * kGiB}) == 0);
}

}  // namespace nvcc_guard::test
