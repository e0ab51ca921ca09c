// The GPUs that a build is meant to run on.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nvcc_guard/arch/arch.hpp"
#include "nvcc_guard/base/environment.hpp"

namespace nvcc_guard::toolkit {

struct Machine {
  // In rising order, each once.
  std::vector<arch::Capability> gpus;
  // The newest toolkit whose PTX the driver can compile.
  std::optional<arch::Version> driver{};

  NVCC_GUARD_FIELDS(gpus, driver)
};

// Asks the driver, which can take a second; the answer is remembered in `memo_folder` until the
// machine restarts or its visible devices change.
Machine detect_machine(const base::Environment& environment, const std::string& memo_folder);

// For a process that must not start the driver itself.
void pass_machine_on(const Machine& machine, base::Environment& environment);
Machine machine_passed_on(const base::Environment& environment);

}  // namespace nvcc_guard::toolkit
