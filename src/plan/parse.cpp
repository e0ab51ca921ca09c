#include "classify.hpp"
#include "nvcc_guard/plan/plan.hpp"
#include "nvcc_guard/plan/shell_words.hpp"
#include "windows_text.hpp"

namespace nvcc_guard::plan {
namespace {

using base::Failure;

constexpr std::string_view kArchMacro = "-D__CUDA_ARCH__=";

class LineReader {
 public:
  explicit LineReader(Plan& plan) : plan_(plan) {}

  std::optional<Failure> read(std::string_view raw) {
    auto line = raw.substr(0, raw.find('\n'));
    if (!line.starts_with(kPrompt)) {
      plan_.warnings += raw;
      return line.starts_with("nvcc") ? std::nullopt : std::optional(not_understood(line));
    }
    line.remove_prefix(kPrompt.size());
    if (is_assignment(line) && steps_.empty()) {
      read_assignment(line);
      plan_.preamble += raw;
      return std::nullopt;
    }
    echo_ += raw;
    // Only temporary files are removed, and ours go with their folder.
    if (line.starts_with("rm ")) return std::nullopt;
    auto step = line.starts_with(kFilter) ? filter_step(line, steps_) : read_command(line);
    if (!step) return not_understood(line);
    step->echo = std::exchange(echo_, "");
    steps_.push_back(std::move(*step));
    return std::nullopt;
  }

  std::vector<Step> take() { return std::move(steps_); }

 private:
  void read_assignment(std::string_view line) {
    const auto equals = line.find('=');
    const auto name = line.substr(0, equals);
    // These are only echoed, in quotes.
    if (name.starts_with("NVCC_")) return;
    plan_.environment.set(name, line.substr(equals + 1));
    own_variables_.emplace_back(name);
  }

  std::optional<Step> read_command(std::string_view line) {
    // The one command substitution that nvcc writes itself.
    const auto end = line.starts_with("\"`") ? line.find("`\"") : std::string_view::npos;
    const bool asks = end != std::string_view::npos && end > 1 &&
                      line.substr(0, end).ends_with(" -print-prog-name=ar");
    const auto question = asks ? split(line.substr(2, end - 2)) : Strings{};
    auto words = asks ? split("ar" + std::string(line.substr(end + 2))) : split(line);
    if (!question || !words || words->empty()) return std::nullopt;
    auto step = classify(std::move(*words), steps_);
    step.program_question = *question;
    return step;
  }

  std::optional<Strings> split(std::string_view text) {
    return split_shell_words(text, [&](const std::string& name) {
      if (!base::has(own_variables_, name)) plan_.expands_variables = true;
      return plan_.environment.get(name);
    });
  }

  Plan& plan_;
  std::vector<Step> steps_;
  Strings own_variables_;
  std::string echo_;
};

base::Result<std::vector<Step>> read_steps(std::string_view dry_run, Plan& plan) {
  LineReader reader(plan);
  while (!dry_run.empty()) {
    if (auto failure = reader.read(base::take_line(dry_run))) return *failure;
  }
  return reader.take();
}

bool writes_input_of(const Step& writer, const Step& reader) {
  return base::any_of(reader.inputs,
                      [&](const auto& path) { return base::has(writer.outputs, path); });
}

bool belongs_to(const Step& step, const Unit& unit) {
  if (step.tool == Tool::Nvlink) return unit.source.empty();
  if (step.inputs.empty()) return step.source == unit.source;
  return base::any_of(unit.steps, [&](const Step& one) { return writes_input_of(one, step); });
}

bool lacks_product(const Step& step) {
  if (step.outputs.empty()) return step.tool != Tool::Ptxas && step.tool != Tool::DependencyFilter;
  // Later steps take cicc's first output for its code, so a stub or a module id will not do.
  return step.tool == Tool::Cicc && (!(step.option("-o") || step.option("-olto")) ||
                                     step.outputs.front().ends_with(".module_id"));
}

std::optional<Failure> group_into_units(Plan& plan, std::vector<Step> steps) {
  for (auto& step : steps) {
    if (step.tool == Tool::Linker || step.tool == Tool::Program) {
      plan.finish.push_back(std::move(step));
      continue;
    }
    if (!plan.finish.empty()) return Failure{"nvcc's plan uses an unknown tool"};
    if (plan.units.empty() || !belongs_to(step, plan.units.back())) {
      if (step.tool != Tool::Nvlink && (step.source.empty() || !step.inputs.empty())) {
        return Failure{"nvcc's plan mixes the steps of several sources"};
      }
      plan.units.push_back({.source = step.source});
    }
    auto& unit = plan.units.back();
    const auto writes_the_same = [&](const Step& one) {
      return !step.outputs.empty() && base::has(one.outputs, step.outputs.front());
    };
    if (base::any_of(unit.steps, writes_the_same))
      return Failure{"nvcc's plan writes a file twice"};
    if (lacks_product(step)) return Failure{"nvcc's plan has a step with no output"};
    unit.steps.push_back(std::move(step));
  }
  return std::nullopt;
}

// For a preprocessing that only a dependency file needs, there is no cicc to ask.
std::string pipeline_of_preprocessor(const Step& step, const Unit& unit) {
  for (const auto& reader : unit.steps) {
    if (reader.tool == Tool::Cicc && writes_input_of(step, reader)) return reader.target;
  }
  for (const auto& word : step.arguments) {
    if (word.starts_with(kArchMacro) && word.size() > kArchMacro.size()) {
      return "compute_" + word.substr(kArchMacro.size(), word.size() - kArchMacro.size() - 1);
    }
  }
  return "";
}

std::optional<Failure> find_pipelines(Unit& unit) {
  for (auto& step : unit.steps) {
    if (step.tool == Tool::Preprocessor) step.target = pipeline_of_preprocessor(step, unit);
    if (step.tool == Tool::Preprocessor || step.tool == Tool::Cicc) step.pipeline = step.target;
    for (const auto& writer : unit.steps) {
      if (step.tool == Tool::Ptxas && writes_input_of(writer, step))
        step.pipeline = writer.pipeline;
    }
    if (step.pipeline.empty() || unit.pipeline(step.pipeline) != nullptr) continue;
    const auto target = arch::Target::parse(step.pipeline);
    if (!target) return Failure{"nvcc's plan has an unknown kind of target: " + step.pipeline};
    unit.pipelines.push_back({step.pipeline, target->arch});
  }
  return std::nullopt;
}

}  // namespace

base::Result<Plan> parse(std::string_view dry_run, const base::Environment& environment) {
  Plan plan;
  plan.environment = environment;
  auto steps =
      is_windows_dry_run(dry_run) ? read_windows_steps(dry_run, plan) : read_steps(dry_run, plan);
  if (!steps) return steps.failure();
  if (auto failure = group_into_units(plan, std::move(*steps))) return *failure;
  for (auto& unit : plan.units) {
    if (auto failure = find_pipelines(unit)) return *failure;
  }
  if (plan.units.empty() && plan.finish.empty() && !plan.nvcc_finishes)
    return Failure{"nvcc's plan is empty"};
  return plan;
}

}  // namespace nvcc_guard::plan
