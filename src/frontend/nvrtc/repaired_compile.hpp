// The repair loop's frontend for NVRTC.
#pragma once

#include "nvcc_guard/config/settings.hpp"
#include "nvcc_guard/toolkit/machine.hpp"
#include "options.hpp"
#include "program.hpp"

namespace nvcc_guard::nvrtc {

// What all of a process's compiles share.
struct ProcessContext {
  config::Settings settings;
  base::Environment environment;
  toolkit::Machine machine;
};

struct Compiled {
  Outputs outputs;
  policy::Findings findings{};
  // Shims and programs that the result depends on.
  Strings used{};
  // It would have been better with a ptxas, which may be there next time.
  bool lacked_assembler = false;
  // With those of the repairs.
  Strings options{};
};

Compiled compile_with_repairs(const Program& program, const Options& options,
                              const ProcessContext& process);

}  // namespace nvcc_guard::nvrtc
