// The steps that NVIDIA's tools run, with the repairs that go between them.
#pragma once

#include "nvcc_guard/compat/recipe.hpp"
#include "tool_run.hpp"

namespace nvcc_guard::driver {

// A step of cudafe++ or cicc, with its preprocessed input.
struct Parse {
  const plan::Step& step;
  TextDigests text;
  // The result must have this text's line numbers.
  bool same_lines = false;
};

StepResult run_frontend(const Parse& parse, const Workshop& workshop, Lane& lane);
StepResult run_cicc(const Parse& parse, const plan::Pipeline& pipeline,
                    const compat::Recipe& recipe, const Workshop& workshop, Lane& lane);
StepResult run_ptxas(const plan::Step& step, const compat::Recipe& recipe, const Workshop& workshop,
                     Lane& lane);
StepResult run_nvlink(const plan::Step& step, const Strings& library_folders,
                      const Workshop& workshop, Lane& lane);

// The files of the toolkit that cicc reads.
Strings device_libraries(const base::Environment& environment);

}  // namespace nvcc_guard::driver
