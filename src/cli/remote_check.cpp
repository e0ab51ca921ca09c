// The part of `doctor` that tests the shared cache.
#include "diagnosis.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/process.hpp"
#include "nvcc_guard/base/system.hpp"

namespace nvcc_guard::cli {
namespace {

remote::Verdict ask_for_round_trip(const base::Environment& environment) {
  const auto program =
      base::join_path(base::folder_of(base::own_program()), base::program_name("nvcc-guardd"));
  const auto done = base::run_and_capture({{program, "--check-remote"}, environment});
  const auto line = base::trim(done.output);
  const auto colon = line.find(": ");
  if (colon == kNotFound) throw base::Error(std::string(base::trim(done.errors)));
  return {std::string(line.substr(0, colon)), std::string(line.substr(colon + 2))};
}

std::string fix_for(const remote::Verdict& verdict, const remote::Config& config) {
  const std::string set = "nvcc-guard config set ";
  if (verdict.outcome == "certificate") return set + "remote_ca /path/to/authority.pem";
  if (verdict.outcome == "permission" && !config.read_only) return set + "remote_read_only true";
  if (base::contains(verdict.detail, "remote_layout")) return set + "remote_layout bazel";
  if (base::contains(verdict.detail, "remote_s3_region")) return set + "remote_s3_region REGION";
  if (verdict.outcome == "credentials")
    return config.s3_region.empty() ? set + "remote_token TOKEN" : "aws configure";
  return set + "remote URL";
}

}  // namespace

void check_remote(Diagnosis& diagnosis, const base::Environment& environment) {
  const auto& config = diagnosis.settings.remote;
  if (config.url.empty() || !diagnosis.settings.cache) return;
  try {
    diagnosis.remote = ask_for_round_trip(environment);
  } catch (const base::Error& error) {
    diagnosis.problems.push_back({"remote-untested",
                                  std::string("the shared cache was not tested: ") + error.what(),
                                  "sudo apt install --reinstall nvcc-guard"});
    return;
  }
  const auto& verdict = *diagnosis.remote;
  if (verdict.ok()) return;
  diagnosis.problems.push_back(
      {"remote-" + verdict.outcome,
       base::format("the shared cache {} fails its test ({}): {}",
                    diagnosis.settings.value_of("remote").text, verdict.outcome, verdict.detail),
       fix_for(verdict, config)});
}

}  // namespace nvcc_guard::cli
