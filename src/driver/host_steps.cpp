#include "host_steps.hpp"

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/table.hpp"
#include "nvcc_guard/cache/source_scan.hpp"
#include "nvcc_guard/plan/dependencies.hpp"

namespace nvcc_guard::driver {
namespace {

using plan::Step;

bool takes_next_word(std::string_view flag) {
  return flag == "-D" || flag == "-U" || flag == "-include" || flag == "-o";
}

bool has_troublesome_option(const Step& step, const base::Environment& environment) {
  static const auto kOptions = base::read_table("host_options");
  const auto troublesome = [&](std::string_view word) {
    for (const auto& row : kOptions) {
      if (base::matches(row[0], word)) return !row[1].empty();
    }
    return false;
  };
  for (auto word = step.arguments.begin() + 1; word != step.arguments.end(); ++word) {
    const bool own_phase = *word == "-E" && step.tool == plan::Tool::Preprocessor;
    if (!own_phase && !takes_next_word(*(word - 1)) && troublesome(*word)) return true;
  }
  return base::any_of(kOptions, [&](const base::Row& row) {
    return row[0].starts_with('$') && environment.find(row[0].substr(1));
  });
}

// What can change the compiler's parts and search paths. It is the same for all of a unit's steps.
Strings probe_arguments(const Step& step) {
  Strings kept{step.arguments.front()};
  for (auto word = step.arguments.begin() + 1; word != step.arguments.end(); ++word) {
    const bool irrelevant = word->starts_with("-D") || word->starts_with("-U") ||
                            word->starts_with("-W") || *word == "-c" || *word == "-E" ||
                            *word == step.source || base::has(step.inputs, *word);
    if (!irrelevant && !takes_next_word(*word) && !takes_next_word(*(word - 1)))
      kept.push_back(*word);
  }
  return kept;
}

std::string as_directives(const Step& step, const std::string& scratch) {
  std::string text;
  for (auto word = step.arguments.begin() + 1; word != step.arguments.end(); ++word) {
    if (base::contains(*word, scratch)) continue;
    if (*(word - 1) == "-include") text += base::format("#include \"{}\"\n", *word);
    if (*(word - 1) != "-D" && !word->starts_with("-D")) continue;
    auto macro = word->starts_with("-D") ? word->substr(2) : *word;
    if (const auto equals = macro.find('='); equals != std::string::npos) macro[equals] = ' ';
    text += base::format("#define {}\n", macro);
  }
  return text;
}

bool has_debug_info(const Step& step) {
  return base::any_of(step.arguments,
                      [](const std::string& word) { return word.starts_with("-g"); });
}

}  // namespace

bool records_lines(const Step& host_compile) {
  return has_debug_info(host_compile) ||
         base::any_of(host_compile.arguments, [](const std::string& word) {
           return word.starts_with("-fsanitize") || word.starts_with("-flto") ||
                  word.starts_with("-fprofile") || word.ends_with("coverage") || word == "-E" ||
                  word.starts_with('@');
         });
}

const toolkit::HostCompiler* HostSteps::compiler_of(const Step& step) {
  const auto& environment = workshop_.job.plan.environment;
  if (has_troublesome_option(step, environment)) return nullptr;
  const auto arguments = probe_arguments(step);
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = compilers_.try_emplace(arguments);
  auto& compiler = entry->second;
  if (is_new) compiler = toolkit::probe_host_compiler(arguments, environment, workshop_.folder);
  return compiler ? &*compiler : nullptr;
}

void HostSteps::add_inputs(const Step& step, StepResult& result) {
  if (!workshop_.job.cache.enabled()) return;
  const auto* compiler = compiler_of(step);
  if (compiler == nullptr) {
    const bool by_option = has_troublesome_option(step, workshop_.job.plan.environment);
    result.bypass = by_option ? cache::Bypass::HostOption : cache::Bypass::UnknownHostCompiler;
    return;
  }
  auto& inputs = result.inputs;
  inputs.include_folders = compiler->include_folders;
  inputs.command_line_text = as_directives(step, workshop_.job.scratch);
  base::append(inputs.others, compiler->programs);
}

StepResult HostSteps::compile(const Step& step, Lane& lane) {
  const auto& job = workshop_.job;
  const bool wanted = job.cache.enabled() || has_debug_info(step);
  const auto* compiler = wanted ? compiler_of(step) : nullptr;
  // The assembler's inputs are listed nowhere.
  const bool embeds =
      cache::has_assembler_input(base::read_file(step.input(".cudafe1.cpp")).value_or(""));
  ToolRun run{.step = step, .cacheable = compiler != nullptr && !embeds};
  const auto rule = base::join_path(workshop_.folder, "host.d");
  if (compiler != nullptr) {
    run.tools = compiler->programs;
    run.facts = compiler->expanded_options;
    run.facts.push_back(base::current_folder());
    run.own_arguments = {"-MD", "-MT", "object", "-MF", rule};
    if (has_debug_info(step)) {
      run.facts.push_back(job.plan.environment.get("PWD"));
      if (step.source.empty())
        run.own_arguments.push_back("-fdebug-prefix-map=" + workshop_.folder + "=.");
    }
    run.after_run = [&](StepResult& result, cache::Record& /*record*/) {
      const auto text = base::read_file(rule);
      result.inputs.sources = plan::parse_prerequisites(text.value_or(""));
      std::erase_if(result.inputs.sources,
                    [&](const auto& path) { return base::is_inside(path, job.scratch); });
      add_inputs(step, result);
      // They are in the key.
      std::erase_if(result.inputs.others,
                    [&](const auto& path) { return base::has(run.tools, path); });
      if (!text) result.bypass = cache::Bypass::UnknownHostCompiler;
    };
  }
  auto result = run_tool(run, workshop_, lane);
  add_inputs(step, result);
  if (embeds) result.bypass = cache::Bypass::EmbedsFiles;
  return result;
}

}  // namespace nvcc_guard::driver
