#include "attempt.hpp"

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/compat/places.hpp"
#include "nvcc_guard/exec/relocation.hpp"
#include "nvcc_guard/plan/dependencies.hpp"
#include "nvcc_guard/plan/msvc.hpp"

namespace nvcc_guard::frontend {

using plan::Step;
using plan::Tool;

Attempt::Attempt(plan::Unit unit, compat::Recipe recipe, const compat::Circumstances& circumstances,
                 bool fresh_stub, const exec::UnitContext& context, HostSteps& host)
    : unit_(std::move(unit)),
      recipe_(std::move(recipe)),
      circumstances_(circumstances),
      fresh_stub_(fresh_stub),
      context_(context),
      host_(host),
      results_(unit_.steps.size()),
      defaults_(context.job, recipe_),
      scheduler_(unit_.steps, context.job.capacity,
                 [this](std::size_t index, exec::Lane& lane) { return run_step(index, lane); }) {
  for (const auto& step : unit_.steps) {
    if (step.tool == Tool::Preprocessor) texts_[step.outputs.front()] = {};
    if (step.tool == Tool::HostCompiler && records_lines(step)) fresh_stub_ = true;
  }
}

void Attempt::preprocess(const OnSetback& on_setback) {
  run([](const Step& step) { return step.tool == Tool::Preprocessor; }, on_setback);
}

void Attempt::compile(const OnSetback& on_setback) {
  defaults_.restore(unit_);
  run([](const Step& /*step*/) { return true; }, on_setback);
  for (std::size_t index = 0; index < results_.size(); ++index) {
    if (unit_.steps[index].tool == Tool::Preprocessor)
      host_.add_inputs(unit_.steps[index], results_[index]);
  }
}

void Attempt::run(const std::function<bool(const Step&)>& chosen, const OnSetback& on_setback) {
  scheduler_.run(chosen, [&](std::size_t index) {
    const auto& step = unit_.steps[index];
    const auto& result = results_[index];
    // The host compiler's errors have no one ending, and a host file has had its repairs.
    const bool by_host =
        result.status.signal == 0 && (step.tool == Tool::Preprocessor ||
                                      (step.tool == Tool::HostCompiler && step.source.empty()));
    std::optional<std::string> text;
    const auto read_text = [&]() -> const std::string& {
      return text ? *text : text.emplace(text_of(step.pipeline));
    };
    return (result.flaw != compat::Flaw::None || by_host || exec::is_verdict(result)) &&
           on_setback({step.tool, step.pipeline, result.transcript.errors, result.flaw, read_text,
                       [&] { return text_with_macros(step.pipeline); }});
  });
}

bool Attempt::run_step(std::size_t index, exec::Lane& lane) {
  results_[index] = dispatch(unit_.steps[index], lane);
  return results_[index].status.ok();
}

exec::StepResult Attempt::dispatch(const Step& step, exec::Lane& lane) {
  switch (step.tool) {
    case Tool::Preprocessor:
      return run_preprocessor(step, lane);
    case Tool::Frontend:
      return run_frontend(parse_of(step), context_, lane);
    case Tool::Cicc:
      if (would_find_maskless_code(step))
        return {.status = {1}, .flaw = compat::Flaw::MasklessCode};
      return run_cicc(parse_of(step), *unit_.pipeline(step.pipeline), recipe_, context_, lane);
    case Tool::Ptxas:
      return run_ptxas(step, recipe_, context_, lane);
    case Tool::HostCompiler:
      return host_.compile(step, speculation_, lane);
    case Tool::SpeculativeHostCompile:
      if (!context_.job.cache.rehearsing())
        speculation_ = host_.start_speculative_compile(step, unit_.steps.back(), lane);
      return {};
    case Tool::Nvlink:
      return run_nvlink(step, library_folders(), context_, lane);
    case Tool::DependencyFilter:
      return write_dependencies(step);
    case Tool::Copy:
      exec::write_intermediate(step.outputs.front(),
                               base::read_file(step.inputs.front()).value_or(""));
      return {};
    default:
      return exec::run_tool({step}, context_, lane);
  }
}

// A rehearsal has no PTX to go by.
bool Attempt::would_find_maskless_code(const Step& cicc) const {
  return context_.job.cache.rehearsing() &&
         recipe_.mode(cicc.pipeline) == compat::WarpMode::AsRequested &&
         unit_.pipeline(cicc.pipeline)->source.capability >= arch::kIndependentScheduling &&
         survey(cicc.pipeline).uses_maskless;
}

exec::StepResult Attempt::run_preprocessor(const Step& step, exec::Lane& lane) {
  auto result = exec::run_tool({.step = step, .cacheable = false}, context_, lane);
  if (!result.status.ok()) return result;
  const auto& path = step.outputs.front();
  auto text = base::read_file(path).value_or("");
  result.flaw = compat::flaw_in_text(text, recipe_, circumstances_);
  if (result.flaw != compat::Flaw::None) result.status.code = 1;
  if (recipe_.edits_text()) {
    result.findings = compat::doubts_about(text, recipe_.repairs, circumstances_.surroundings());
    text = compat::text_for(recipe_, std::move(text), circumstances_);
    exec::write_intermediate(path, text);
  }
  defaults_.look_at(text);
  const auto& roots = context_.job.cache.roots();
  if (!context_.job.cache.enabled() && roots.empty()) return result;
  auto regions = plan::regions_of(text);
  result.inputs.sources = plan::files_read(regions);
  if (!roots.empty()) {
    text = exec::hide_in_markers(regions, roots);
    exec::write_intermediate(path, text);
    regions = plan::regions_of(text);
  }
  texts_.at(path) = plan::digest_text(text, regions);
  if (result.inputs.sources.empty()) result.bypass = cache::Bypass::UnknownHostCompiler;
  return result;
}

exec::StepResult Attempt::write_dependencies(const Step& step) const {
  plan::DependencyRule rule(context_.job.decision.invocation, unit_.source);
  for (const auto& other : unit_.steps) {
    if (other.tool != Tool::Preprocessor) continue;
    rule.add(plan::regions_of(text_made_by(other)), exec::shim_folder());
  }
  const auto text = base::in_code_page(rule.text());
  if (step.outputs.empty()) return {.transcript = {text, ""}};
  if (base::write_file(step.outputs.front(), text)) return {};
  return {{1},
          {"", base::format("nvcc-guard: error: cannot write {}: {}\n", step.outputs.front(),
                            base::last_system_error())}};
}

Parse Attempt::parse_of(const Step& step) const {
  const auto stub = step.output(".stub.c");
  const bool feeds_host =
      base::any_of(unit_.steps, [&](const Step& other) { return base::has(other.inputs, stub); });
  return {step, texts_.at(step.input(".ii")), fresh_stub_ && feeds_host};
}

// nvlink asks the host compiler for these.
Strings Attempt::library_folders() {
  const auto* compiler =
      context_.job.cache.enabled() ? host_.compiler_of(unit_.steps.back()) : nullptr;
  return compiler == nullptr ? Strings{} : compiler->library_folders;
}

std::string Attempt::text_made_by(const Step& preprocessor) const {
  return context_.job.cache.roots().reveal(
      base::read_file(preprocessor.outputs.front()).value_or(""));
}

void Attempt::add_places(policy::Findings& findings) const {
  if (findings.empty()) return;
  std::vector<compat::Survey> surveys;
  for (const auto& step : unit_.steps) {
    if (step.tool == Tool::Preprocessor) surveys.push_back(survey(step.pipeline));
  }
  compat::add_places(findings, surveys);
}

std::string Attempt::text_of(const std::string& pipeline) const {
  for (const auto& step : unit_.steps) {
    if (step.tool == Tool::Preprocessor && step.pipeline == pipeline) return text_made_by(step);
  }
  return "";
}

std::string Attempt::text_with_macros(const std::string& pipeline) const {
  for (auto step : unit_.steps) {
    if (step.tool != Tool::Preprocessor || step.pipeline != pipeline || plan::is_msvc(step))
      continue;
    step.rename(std::string(step.outputs.front()), "-");
    step.arguments.emplace_back("-dD");
    return base::run_and_capture({step.arguments, context_.job.plan.environment}).output;
  }
  return "";
}

compat::Survey Attempt::survey(const std::string& pipeline) const {
  const auto text = text_of(pipeline);
  const auto regions = plan::regions_of(text);
  return compat::survey(regions, compat::foreign_folders(regions, circumstances_.surroundings()));
}

bool Attempt::printed_moved_lines() const {
  bool moved = false;
  bool printed = false;
  for (std::size_t index = 0; index < results_.size(); ++index) {
    moved = moved || results_[index].from_moved_lines;
    printed = printed || (unit_.steps[index].tool == Tool::HostCompiler &&
                          !results_[index].transcript.empty());
  }
  return moved && printed && !fresh_stub_;
}

exec::StepResult Attempt::outcome() const {
  const auto& job = context_.job;
  const bool verbose = job.decision.invocation.has("verbose");
  const auto last = scheduler_.failed_step().value_or(results_.size() - 1);
  exec::StepResult all;
  for (std::size_t index = 0; index < results_.size(); ++index) {
    const auto& result = results_[index];
    all.inputs += result.inputs;
    all.only_for_object = all.only_for_object || result.only_for_object;
    if (result.bypass) all.bypass = result.bypass;
    if (index > last) continue;
    if (verbose)
      all.transcript.errors +=
          base::replace_all(unit_.steps[index].echo, job.scratch, base::folder_of(job.scratch));
    all.transcript += result.transcript;
    for (auto finding : result.findings) {
      finding.source = unit_.source;
      base::add_unique(all.findings, finding);
    }
  }
  all.status = results_[last].status;
  if (all.status.ok()) base::append(all.findings, defaults_.findings());
  if (verbose && failed())
    all.transcript.errors += base::format("# --error {:#x} --\n", all.status.shell_code());
  return all;
}

}  // namespace nvcc_guard::frontend
