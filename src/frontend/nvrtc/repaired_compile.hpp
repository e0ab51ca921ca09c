// One compile, tried again with repairs where it fails or gives code that will not load.
//
// The source is never changed: a repair is a target, a forced include or an edit of the PTX. So
// logs keep their line numbers, and name expressions stay with the program.
#pragma once

#include "nvcc_guard/config/settings.hpp"
#include "nvcc_guard/toolkit/machine.hpp"
#include "options.hpp"
#include "program.hpp"

namespace nvcc_guard::nvrtc {

struct Surroundings {
  config::Settings settings;
  base::Environment environment;
  toolkit::Machine machine;
};

struct Mended {
  Outputs outputs;
  policy::Findings findings{};
  // Shims and programs that the result depends on.
  Strings used{};
  // It would have been better with a ptxas, which may be there next time.
  bool lacked_assembler = false;
};

Mended compile_and_mend(const Program& program, const Options& options,
                        const Surroundings& surroundings);

}  // namespace nvcc_guard::nvrtc
