#include <set>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"

#include "nvcc_guard/compat/recipe.hpp"

namespace nvcc_guard::compat {
namespace {

using plan::Step;
using plan::Tool;

constexpr std::string_view kArchMacro = "-D__CUDA_ARCH__=";
constexpr std::string_view kArchListMacro = "-D__CUDA_ARCH_LIST__=";

// Straight after the toolkit's own, and so before the user's.
void force_include(Step& step, const Circumstances& circumstances, std::string_view header,
                   const Strings& macros) {
  auto& arguments = step.arguments;
  const auto runtime = std::find(arguments.begin(), arguments.end(), "cuda_runtime.h");
  if (runtime == arguments.end()) return;
  Strings added{"-include", base::join_path(circumstances.shim_folder, header)};
  for (const auto& macro : macros) added.push_back("-D" + macro);
  arguments.insert(runtime + 1, added.begin(), added.end());
}

void add_shims(Step& step, const Recipe& recipe, const Circumstances& circumstances) {
  if (recipe.warp_shim) {
    Strings macros{"__NVCC_GUARD_RENAMED"};
    if (recipe.mode(step.pipeline) != WarpMode::Synchronised)
      macros.emplace_back("__NVCC_GUARD_LOCKSTEP");
    force_include(step, circumstances, "nvcc_guard/warp.h", macros);
  }
  auto surroundings = circumstances.surroundings();
  // Under -M, a host file has only this step.
  if (!step.has("cuda_runtime.h"))
    surroundings.language = step.option("-x") == "c" ? Language::C : Language::Cxx;
  mend_preprocessor_arguments(step.arguments, recipe.repairs, surroundings);
  const auto* pipeline = circumstances.unit.pipeline(step.pipeline);
  if (recipe.bounds_shim && pipeline != nullptr && gives_ir(circumstances.unit, pipeline->name)) {
    const arch::Image image{{arch::Code::Lto, pipeline->source}, pipeline->source};
    force_include(step, circumstances, "nvcc_guard/launch_bounds.h",
                  launch_bounds_macros({image}, circumstances.toolkit));
  }
}

void follow_repairs(Step& step, const Repairs& repairs) {
  const auto dialect = dialect_of(repairs);
  if (step.tool == Tool::HostCompiler) {
    mend_dialect(step.arguments, repairs, Language::Cxx);
    // See shims/nvcc_guard/textures/registration.h.
    if (repairs.contains("textures"))
      step.arguments.insert(step.arguments.begin() + 1,
                            "-D__cudaPopCallConfiguration=__nvcc_guard_pop_configuration");
    // The generated code includes the toolkit's headers once more.
    if (repairs.contains("toolkit-warnings"))
      step.arguments.insert(step.arguments.begin() + 1, "-w");
  } else if ((step.tool == Tool::Frontend || step.tool == Tool::Cicc) && !dialect.empty()) {
    std::erase_if(step.arguments,
                  [](const std::string& word) { return word.starts_with("--c++"); });
    step.arguments.insert(step.arguments.begin() + 1, "--c++" + dialect);
  }
}

void compile_for_lockstep_target(Step& step, const toolkit::Toolkit& toolkit) {
  if (step.tool == Tool::Cicc) {
    // From 13.0 on cicc refuses it, and the PTX is relabelled afterwards.
    const auto lowest = toolkit.supports({kLockstepTarget}) ? kLockstepTarget : toolkit.floor();
    std::replace(step.arguments.begin(), step.arguments.end(), step.target,
                 base::format("compute_{}", lowest));
  } else if (step.tool == Tool::Preprocessor) {
    std::erase_if(step.arguments, [](const std::string& word) {
      return word.starts_with("-D__CUDA_ARCH_") && !word.starts_with(kArchListMacro);
    });
    step.arguments.insert(std::find(step.arguments.begin(), step.arguments.end(), "-E"),
                          base::format("{}{}0", kArchMacro, kLockstepTarget));
  }
}

// Thrust and CUB put the list in their namespace, so the host and every target must agree on it.
void update_arch_list(plan::Unit& unit, const Recipe& recipe) {
  std::set<arch::Capability> capabilities;
  for (const auto& pipeline : unit.pipelines) {
    const bool lowered = recipe.mode(pipeline.name) == WarpMode::Lockstep;
    capabilities.insert(lowered ? kLockstepTarget : pipeline.source.capability);
  }
  Strings values;
  for (const auto capability : capabilities) values.push_back(std::to_string(10 * capability));
  for (auto& step : unit.steps) {
    for (auto& word : step.arguments) {
      if (word.starts_with(kArchListMacro))
        word = std::string(kArchListMacro) + base::join(values, ",");
    }
  }
}

// Under -ptx no ptxas would notice instructions that the new label does not allow.
void check_relabelled_ptx(plan::Unit& unit, const Recipe& recipe) {
  const auto& last = unit.steps.back();
  if (last.tool != Tool::Cicc || !recipe.in_lockstep(last.pipeline)) return;
  Step check{.tool = Tool::Ptxas,
             .arguments = {"ptxas", "-arch=" + last.target, "--compile-only", last.outputs.front()},
             .inputs = {last.outputs.front()},
             .pipeline = last.pipeline,
             .target = last.target};
  unit.steps.push_back(std::move(check));
}

}  // namespace

Strings launch_bounds_macros(const arch::Images& images, const toolkit::Toolkit& toolkit) {
  // A macro sees only the virtual target, so it gets the tightest of that one's real targets.
  std::map<arch::Capability, arch::Limits> tightest;
  for (const auto& image : images) {
    const auto limits = toolkit.limits(image.target.arch.capability);
    if (!limits || image.target.code == arch::Code::Ptx) continue;
    auto& kept = tightest.try_emplace(image.source.capability, *limits).first->second;
    kept = {std::min(kept.threads, limits->threads), std::min(kept.blocks, limits->blocks)};
  }
  Strings macros{"__NVCC_GUARD_LIMITS"};
  for (const auto& [capability, limits] : tightest) {
    macros.push_back(base::format("__NVCC_GUARD_THREADS_{}0={}", capability, limits.threads));
    macros.push_back(base::format("__NVCC_GUARD_BLOCKS_{}0={}", capability, limits.blocks));
  }
  return macros;
}

std::string text_for(const Recipe& recipe, std::string text, const Circumstances& circumstances) {
  const auto surroundings = circumstances.surroundings();
  if (recipe.warp_shim) {
    const auto regions = plan::regions_of(text);
    text = rename_toolkit_intrinsics(regions, foreign_folders(regions, surroundings));
  }
  return mend_text(std::move(text), recipe.repairs, surroundings);
}

plan::Unit steps_for(const Recipe& recipe, const Circumstances& circumstances) {
  auto unit = circumstances.unit;
  bool lowered = false;
  for (auto& step : unit.steps) {
    if (step.tool == Tool::Preprocessor) add_shims(step, recipe, circumstances);
    follow_repairs(step, recipe.repairs);
    if (recipe.mode(step.pipeline) != WarpMode::Lockstep) continue;
    compile_for_lockstep_target(step, circumstances.toolkit);
    lowered = true;
  }
  if (lowered) update_arch_list(unit, recipe);
  check_relabelled_ptx(unit, recipe);
  return unit;
}

}  // namespace nvcc_guard::compat
