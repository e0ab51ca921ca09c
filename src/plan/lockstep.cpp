#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/plan/plan.hpp"

namespace nvcc_guard::plan {
namespace {

std::string lockstep_name(const std::string& path) {
  const auto ending = base::extension(path);
  return path.substr(0, path.size() - ending.size()) + ".lockstep" + std::string(ending);
}

bool is_lockstep(const arch::Images& images, const std::optional<arch::Target>& target,
                 arch::Arch source) {
  return base::any_of(images, [&](const arch::Image& image) {
    return image.lockstep && image.target == target && image.source == source;
  });
}

// The same preprocessing or cicc, with files of its own.
Step copy_of(Step step, const std::string& pipeline) {
  step.pipeline = pipeline;
  step.echo.clear();
  // One cicc at most writes the module id, and the others read it.
  if (const auto id = step.output(".module_id"); !id.empty()) {
    std::erase(step.arguments, "--gen_module_id_file");
    std::erase(step.outputs, id);
    step.inputs.push_back(id);
  }
  auto files = step.outputs;
  files.push_back(step.input(".ii"));
  for (const auto* flag : {"--gen_c_file_name", "--gen_device_file_name"})
    files.push_back(step.option(flag).value_or(""));
  std::erase(files, "");
  for (auto* words : {&step.arguments, &step.inputs, &step.outputs}) {
    for (auto& word : *words) word = base::has(files, word) ? lockstep_name(word) : word;
  }
  return step;
}

// Adds a second preprocessing and cicc, and returns the PTX of the first.
std::string copy_front_steps(Unit& unit, const std::string& pipeline,
                             const std::string& copy_name) {
  std::string ptx;
  for (auto step = unit.steps.begin(); step != unit.steps.end(); ++step) {
    if (step->pipeline != pipeline || step->tool == Tool::Ptxas) continue;
    if (step->tool == Tool::Cicc) ptx = step->outputs.front();
    step = unit.steps.insert(step + 1, copy_of(*step, copy_name));
  }
  return ptx;
}

void split(Unit& unit, const Pipeline& pipeline, const arch::Images& images) {
  const auto copy_name = pipeline.name + ".lockstep";
  const auto ptx = copy_front_steps(unit, pipeline.name, copy_name);
  const bool embeds_lockstep =
      is_lockstep(images, arch::Target::parse(pipeline.name), pipeline.source);
  for (auto& step : unit.steps) {
    if (step.tool == Tool::Fatbinary && embeds_lockstep) step.rename(ptx, lockstep_name(ptx));
    if (step.tool == Tool::Ptxas && step.pipeline == pipeline.name &&
        is_lockstep(images, arch::Target::parse(step.target), pipeline.source)) {
      step.rename(ptx, lockstep_name(ptx));
      step.pipeline = copy_name;
    }
  }
  unit.pipelines.push_back({copy_name, pipeline.source, true});
}

}  // namespace

void separate_lockstep(Unit& unit, const arch::Images& images) {
  const bool compiles =
      base::any_of(unit.steps, [](const Step& step) { return step.tool == Tool::Cicc; });
  const auto count = unit.pipelines.size();
  for (std::size_t index = 0; index < count; ++index) {
    const auto pipeline = unit.pipelines[index];
    const auto feeds = [&](bool lockstep) {
      return base::any_of(images, [&](const arch::Image& image) {
        return image.source == pipeline.source && image.lockstep == lockstep;
      });
    };
    if (!feeds(true)) continue;
    // Below 7.0, all of a pipeline's images are in lockstep anyway.
    if (compiles && feeds(false) && pipeline.source.capability >= arch::kIndependentScheduling) {
      split(unit, pipeline, images);
    } else {
      unit.pipelines[index].lockstep = true;
    }
  }
}

}  // namespace nvcc_guard::plan
