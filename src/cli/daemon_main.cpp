#include <future>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/interrupt.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/cache/ownership.hpp"
#include "nvcc_guard/cli/subcommands.hpp"
#include "nvcc_guard/daemon/server.hpp"
#include "nvcc_guard/remote/round_trip.hpp"

namespace nvcc_guard::cli {
namespace {

constexpr std::string_view kUsage =
    "usage: nvcc-guardd [--dir FOLDER] [--idle-seconds N] | --check-remote\n"
    "Keeps nvcc-guard's cache. nvcc-guard starts it when needed.\n"
    "  --dir FOLDER      the state folder; by default the dir setting\n"
    "  --idle-seconds N  exit after this long without a client; 600 by default, 0 for never\n"
    "  --check-remote    test the shared cache, as nvcc-guard doctor does, and exit\n";

// It is here since only this program has the clients for servers.
int check_remote() {
  const auto config = config::load_settings(base::Environment::current()).remote;
  if (config.url.empty()) throw base::Error("the remote setting names no shared cache");
  auto trip = std::async(std::launch::async, remote::round_trip, config);
  const bool ended = trip.wait_for(std::chrono::seconds(5)) == std::future_status::ready;
  const auto verdict = ended ? trip.get() : remote::Verdict{"address", "it does not answer in 5 s"};
  base::print(base::Stream::Output, base::format("{}: {}\n", verdict.outcome, verdict.detail));
  // Nothing interrupts a name lookup, or a read from a file server that is gone.
  if (!ended) std::_Exit(1);
  return verdict.ok() ? 0 : 1;
}

int run(const Strings& arguments) {
  if (arguments == Strings{"--check-remote"}) return check_remote();
  std::string folder;
  std::int64_t idle_seconds = 600;
  for (std::size_t index = 0; index < arguments.size(); index += 2) {
    const auto& flag = arguments[index];
    const auto value = index + 1 < arguments.size() ? arguments[index + 1] : "";
    const auto number = base::to_integer(value).value_or(-1);
    if (flag == "--dir" && !value.empty()) {
      folder = cache::state_folder(base::join_path(base::current_folder(), value));
    } else if (flag == "--idle-seconds" && number >= 0 && number < 1'000'000'000) {
      idle_seconds = number;
    } else {
      const bool asked = flag == "--help" || flag == "-h";
      base::print(asked ? base::Stream::Output : base::Stream::Errors, kUsage);
      return asked ? 0 : kUsageError;
    }
  }
  if (folder.empty()) folder = config::load_settings(base::Environment::current()).dir;
  base::catch_interrupts();
  daemon::serve({folder}, 1000 * idle_seconds);
  return 0;
}

}  // namespace
}  // namespace nvcc_guard::cli

int main(int argc, char** argv) {
  using namespace nvcc_guard;
  try {
    const auto words = base::program_arguments(argc, argv);
    return cli::run({words.begin() + 1, words.end()});
  } catch (const std::exception& error) {
    base::print(base::Stream::Errors, base::format("nvcc-guardd: error: {}\n", error.what()));
    return 1;
  }
}
