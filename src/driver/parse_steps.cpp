#include "device_steps.hpp"
#include "module_id.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/compat/ptx.hpp"

namespace nvcc_guard::driver {
namespace {

using compat::WarpMode;
using plan::Step;

// The stub's line markers name the stub itself.
void remove_folder_from_stub(const Step& step, const Workshop& workshop) {
  const auto stub = step.output(".stub.c");
  if (const auto text = base::read_file(stub)) {
    write_intermediate(stub, base::replace_all(*text, workshop.folder + '/', ""));
  }
}

Strings device_libraries(const base::Environment& environment) {
  const auto folder = environment.get("NVVMIR_LIBRARY_DIR");
  Strings files;
  for (const auto& name : base::list_folder(folder)) files.push_back(base::join_path(folder, name));
  return files;
}

void repair_ptx(const Step& step, const plan::Pipeline& pipeline, WarpMode mode,
                StepResult& result) {
  const bool must_be_masked =
      mode == WarpMode::AsRequested && pipeline.source.capability >= arch::kIndependentScheduling;
  if (step.has("-lto") || step.has("--emit-optix-ir")) {
    // There is no PTX to look at, but the toolkit's votes are declared deprecated.
    result.maskless_code =
        must_be_masked && compat::names_maskless_intrinsic(result.transcript.errors);
    return;
  }
  const auto& path = step.outputs.front();
  const auto ptx = base::read_file(path).value_or("");
  if (mode == WarpMode::AsRequested) {
    result.maskless_code = must_be_masked && compat::has_maskless_opcode(ptx) &&
                           compat::has_maskless_opcode(compat::without_comments(ptx));
  } else if (mode == WarpMode::Synchronised) {
    write_intermediate(path, compat::synchronise(ptx));
  } else {
    write_intermediate(path, compat::with_target(ptx, compat::kLockstepTarget));
  }
}

}  // namespace

StepResult run_frontend(const Parse& parse, const Workshop& workshop, Lane& lane) {
  // Its output is full of line numbers.
  ToolRun run{.step = parse.step, .text = TextDigests{parse.text.exact, parse.text.exact}};
  run.after_run = [&](StepResult& result, cache::Record& /*record*/) {
    settle_module_id(parse.step, result, workshop, lane);
  };
  return run_tool(run, workshop, lane);
}

StepResult run_cicc(const Parse& parse, const plan::Pipeline& pipeline,
                    const compat::Recipe& recipe, const Workshop& workshop, Lane& lane) {
  const auto& step = parse.step;
  ToolRun run{.step = step,
              // It would copy source lines, comments and all, from files that are in no key.
              .cacheable = !step.has("-show-src"),
              .tools = device_libraries(workshop.job.plan.environment),
              .text = parse.text,
              .same_lines = parse.same_lines};
  // IR keeps source positions for the diagnostics of its own compiler.
  const bool gives_ir = step.has("-olto") || step.has("-lto") || step.has("--emit-optix-ir");
  if (gives_ir || step.has("-g") || step.has("-generate-line-info")) {
    run.text = TextDigests{parse.text.exact, parse.text.exact};
    run.facts.push_back(base::current_folder());
  }
  if (!step.late_input.empty()) {
    run.execute = [&](const Step& cicc) {
      return execute_ahead_of_module_id(cicc, workshop, lane);
    };
  }
  run.after_run = [&](StepResult& result, cache::Record& record) {
    settle_module_id(step, result, workshop, lane);
    remove_folder_from_stub(step, workshop);
    // The front end names some local variables after their position.
    if (base::contains(base::read_file(step.outputs.front()).value_or(""), "__cuda_local_var_")) {
      record.only_for_text = parse.text.exact;
    }
  };
  auto result = run_tool(run, workshop, lane);
  if (result.status.ok()) repair_ptx(step, pipeline, recipe.mode(pipeline.name), result);
  if (result.maskless_code) result.status.code = 1;
  return result;
}

}  // namespace nvcc_guard::driver
