#include "nvcc_guard/cli/subcommands.hpp"

#include <array>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/system.hpp"

namespace nvcc_guard::cli {
namespace {

int help_command(const Context& context);

int version_command(const Context& context) {
  if (!context.arguments.empty()) throw BadUsage();
  base::print(base::Stream::Output, "nvcc-guard " NVCC_GUARD_VERSION "\n");
  return 0;
}

constexpr std::array<Subcommand, 7> kSubcommands{{
    {"run", "run -- COMMAND...", "Run a build with all its nvcc, gcc and clang calls guarded",
     run_command},
    {"env", "env [--fish|--plain]", "Print variables that do the same for a shell or CI",
     env_command},
    {"stats", "stats [--json] [--zero]",
     "Show hits, misses and the cache's size, or zero the counts", stats_command},
    {"clear", "clear", "Remove everything from the cache", clear_command},
    {"daemon", "daemon start|stop|status",
     "Control the cache's daemon, which also starts by itself", daemon_command},
    {"version", "version", "Show nvcc-guard's version; --version shows nvcc's", version_command},
    {"help", "help", "Show this text; --help shows nvcc's", help_command},
}};

int help_command(const Context& /*context*/) {
  const auto line = [](std::string_view usage, std::string_view summary) {
    return base::format("  nvcc-guard {:<28}{}\n", usage, summary);
  };
  auto text =
      "nvcc-guard takes nvcc's place. It mends old CUDA builds and caches each target.\n\n" +
      line("NVCC-ARGS...", "Compile, as nvcc would") +
      line("/path/to/nvcc NVCC-ARGS...", "The same, with that nvcc");
  for (const auto& subcommand : kSubcommands) text += line(subcommand.usage, subcommand.summary);
  base::print(base::Stream::Output, text);
  return 0;
}

}  // namespace

const Subcommand* find_subcommand(std::string_view name) {
  for (const auto& subcommand : kSubcommands) {
    if (subcommand.name == name) return &subcommand;
  }
  return nullptr;
}

int run_subcommand(const Subcommand& subcommand, const Context& context) {
  const auto usage = base::format("usage: nvcc-guard {}\n", subcommand.usage);
  // After its first word, run's arguments are the command's.
  auto own = context.arguments;
  if (subcommand.name == "run" && !own.empty()) own.resize(1);
  if (base::has(own, "--help") || base::has(own, "-h")) {
    base::print(base::Stream::Output, base::format("{}{}.\n", usage, subcommand.summary));
    return 0;
  }
  try {
    return subcommand.run(context);
  } catch (const BadUsage&) {
    base::print(base::Stream::Errors, "nvcc-guard: error: " + usage);
    return kUsageError;
  }
}

}  // namespace nvcc_guard::cli
