#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/interrupt.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/cli/subcommands.hpp"
#include "nvcc_guard/driver/compile.hpp"

namespace nvcc_guard::cli {
namespace {

int run(const Strings& arguments) {
  const auto environment = base::Environment::current();
  if (arguments.empty()) {
    base::print(base::Stream::Errors,
                "nvcc-guard: note: give it nvcc's arguments, or see \"nvcc-guard help\" and "
                "\"nvcc-guard version\"\n");
  } else if (const auto* subcommand = find_subcommand(arguments.front())) {
    return run_subcommand(*subcommand, {{arguments.begin() + 1, arguments.end()}, environment});
  }
  return driver::compile(arguments, driver::load_settings(environment), environment);
}

}  // namespace
}  // namespace nvcc_guard::cli

int main(int argc, char** argv) {
  using namespace nvcc_guard;
  int status = 1;
  try {
    status = cli::run({argv + std::min(argc, 1), argv + argc});
  } catch (const base::Interrupted&) {
    status = 1;
  } catch (const std::exception& error) {
    base::print(base::Stream::Errors, base::format("nvcc-guard: error: {}\n", error.what()));
  }
  base::end_if_interrupted();
  return status;
}
