#pragma once

#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/repair/context.hpp"

namespace nvcc_guard::repairs {

// Whether the pipeline gives NVVM IR, which cannot be edited as PTX can.
inline bool gives_ir(const plan::Unit& unit, const std::string& pipeline) {
  return base::any_of(unit.steps, [&](const plan::Step& step) {
    return step.tool == plan::Tool::Cicc && step.pipeline == pipeline &&
           (step.has("-olto") || step.has("-lto") || step.has("--emit-optix-ir"));
  });
}

// Straight after the toolkit's own, and so before the user's.
inline void force_include(plan::Step& step, const repair::RepairContext& context,
                          std::string_view header, const Strings& macros) {
  auto& arguments = step.arguments;
  const auto runtime = std::find(arguments.begin(), arguments.end(), "cuda_runtime.h");
  if (runtime == arguments.end()) return;
  Strings added{"-include", base::join_path(context.shim_folder, header)};
  for (const auto& macro : macros) added.push_back("-D" + macro);
  arguments.insert(runtime + 1, added.begin(), added.end());
}

}  // namespace nvcc_guard::repairs
