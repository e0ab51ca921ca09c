#include "device_steps.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"

namespace nvcc_guard::frontend {
namespace {

// Every place where nvlink may find a library; most hold none.
Strings library_candidates(const plan::Step& step, Strings folders) {
  Strings names;
  for (auto word = step.arguments.begin(); word != step.arguments.end(); ++word) {
    const bool apart = word->size() == 2 && word + 1 != step.arguments.end();
    const auto value = [&] { return apart ? *(word + 1) : word->substr(2); };
    if (word->starts_with("-L")) folders.push_back(value());
    if (word->starts_with("-l"))
      names.push_back(word->starts_with("-l:") ? word->substr(3) : "lib" + value() + ".a");
  }
  folders.emplace_back(".");
  Strings candidates;
  for (const auto& folder : folders) {
    for (const auto& name : names) candidates.push_back(base::join_path(folder, name));
  }
  return candidates;
}

// Under -dlto, nvlink loads the optimiser and libdevice from there.
Strings optimiser_files(const plan::Step& step) {
  Strings files;
  const auto root = step.option("-nvvmpath");
  if (!root) return files;
  for (const auto* part : {"lib64", "libdevice"}) {
    const auto folder = base::join_path(*root, part);
    for (const auto& name : base::list_folder(folder))
      files.push_back(base::join_path(folder, name));
  }
  return files;
}

}  // namespace

exec::StepResult run_nvlink(const plan::Step& step, const Strings& library_folders,
                            const exec::UnitContext& context, exec::Lane& lane) {
  // The device link is kept only as a whole: any change to an object changes every target.
  auto result = exec::run_tool({.step = step, .cacheable = false, .tools = optimiser_files(step)},
                               context, lane);
  base::append(result.inputs.others, library_candidates(step, library_folders));
  const auto is_thin = [](const std::string& path) {
    return base::read_file(path, 7) == "!<thin>";
  };
  if (base::any_of(result.inputs.others, is_thin)) result.bypass = cache::Bypass::ThinArchive;

  // nvlink only warns, and gives an image with no symbols.
  const bool misses_target =
      base::any_of(diag::parse(result.transcript.errors), [&](const diag::Diagnostic& one) {
        return base::contains(one.message, "SM Arch (\"" + step.target + "\") not found");
      });
  if (misses_target && context.job.decision.targets_changed && result.status.ok()) {
    result.status.code = 1;
    result.findings.push_back(
        {policy::Severity::Error, "link-misses-target",
         base::format("the device link is for {}, but an object has no code for it; rebuild that "
                      "object through nvcc-guard with the same targets and settings",
                      step.target)});
  }
  return result;
}

}  // namespace nvcc_guard::frontend
