// nvcc-guard's own commands. Each is recognised only as the exact first argument.
#pragma once

#include <span>
#include <string_view>

#include "nvcc_guard/base/environment.hpp"
#include "nvcc_guard/cache/index.hpp"
#include "nvcc_guard/driver/settings.hpp"

namespace nvcc_guard::cli {

// The status of a subcommand that was used wrongly.
constexpr int kUsageError = 2;

struct Context {
  // What follows the subcommand's name.
  Strings arguments;
  const base::Environment& environment;
};

// Thrown to have the subcommand's usage printed.
struct BadUsage {};

struct Subcommand {
  std::string_view name;
  std::string_view usage;
  std::string_view summary;
  int (*run)(const Context&);
};

const Subcommand* find_subcommand(std::string_view name);
int run_subcommand(const Subcommand& subcommand, const Context& context);

int run_command(const Context& context);
int env_command(const Context& context);
int stats_command(const Context& context);
int clear_command(const Context& context);
int daemon_command(const Context& context);

std::string stats_as_text(const cache::Stats& stats, const driver::Settings& settings);
std::string stats_as_json(const cache::Stats& stats, const driver::Settings& settings);

}  // namespace nvcc_guard::cli
