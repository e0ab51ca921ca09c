#include "classify.hpp"

#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/table.hpp"

namespace nvcc_guard::plan {
namespace {

// nvcc puts the phase straight before -x. Elsewhere, it may be a user's -Xcompiler.
bool has_phase(const Strings& arguments, std::string_view phase) {
  return std::adjacent_find(arguments.begin(), arguments.end(), [&](const auto& a, const auto& b) {
           return a == phase && b == "-x";
         }) != arguments.end();
}

Tool tool_of(const Strings& arguments, const std::vector<Step>& earlier) {
  const auto& program = arguments.front();
  if (!earlier.empty() && earlier.back().tool == Tool::Linker) {
    const auto linked = earlier.back().output("");
    if (program == linked || program == "./" + linked) return Tool::Program;
  }
  for (const auto tool : {Tool::Frontend, Tool::Cicc, Tool::Ptxas, Tool::Fatbinary, Tool::Nvlink}) {
    if (base::is_program_named(program, name_of(tool))) return tool;
  }
  if (has_phase(arguments, "-E")) return Tool::Preprocessor;
  return has_phase(arguments, "-c") ? Tool::HostCompiler : Tool::Linker;
}

void find_outputs(Step& step) {
  static const auto kOutputs = base::read_table("step_outputs");
  for (const auto& row : kOutputs) {
    if (row["tool"] != name_of(step.tool) || (!row["when"].empty() && !step.has(row["when"])))
      continue;
    if (const auto path = step.option(row["option"])) step.outputs.push_back(*path);
  }
}

// Alone, after "=", or in quotes within a -D.
bool mentions(const std::string& word, const std::string& path) {
  return word == path || word.ends_with('=' + path) || word.ends_with('"' + path + '"');
}

void find_inputs(Step& step, const std::vector<Step>& earlier) {
  for (const auto& word : step.arguments) {
    for (const auto& other : earlier) {
      for (const auto& path : other.outputs) {
        if (mentions(word, path) && !base::has(step.outputs, path))
          base::add_unique(step.inputs, path);
      }
    }
  }
}

// The host's side of a source includes cicc's stub, which includes the fat binary. Both are named
// without a folder, by the steps that write the includes.
void find_included_inputs(Step& step, const std::vector<Step>& earlier) {
  const auto add_named = [&](const std::string& writer_of, std::string_view flag) -> std::string {
    const auto writes = [&](const Step& one) { return base::has(one.outputs, writer_of); };
    const auto writer = std::find_if(earlier.rbegin(), earlier.rend(), writes);
    const auto name = writer == earlier.rend() ? std::nullopt : writer->option(flag);
    if (!name) return "";
    const auto folder = writer_of.substr(0, writer_of.size() - base::file_name(writer_of).size());
    step.inputs.push_back(folder + *name);
    return step.inputs.back();
  };
  const auto stub = add_named(step.input(".cudafe1.cpp"), "--stub_file_name");
  add_named(stub, "--include_file_name");
}

// The word before the last -o, which is where nvcc puts a step's input.
std::string last_input(const Strings& arguments) {
  const auto output = std::find(arguments.rbegin(), arguments.rend(), "-o");
  if (output == arguments.rend() || output + 1 == arguments.rend()) return arguments.back();
  return *(output + 1);
}

}  // namespace

Step classify(Strings arguments, const std::vector<Step>& earlier) {
  Step step{.arguments = std::move(arguments)};
  step.tool = tool_of(step.arguments, earlier);
  find_inputs(step, earlier);
  // Under -cuda, the host's side is only preprocessed.
  if (step.tool == Tool::Preprocessor && !step.inputs.empty()) step.tool = Tool::HostCompiler;
  find_outputs(step);
  if (step.archives()) step.outputs = {step.arguments[2]};
  std::erase_if(step.inputs, [&](const auto& path) { return base::has(step.outputs, path); });
  if (step.tool == Tool::HostCompiler) find_included_inputs(step, earlier);

  const bool reads_source = step.tool == Tool::Preprocessor || step.tool == Tool::HostCompiler ||
                            step.tool == Tool::Ptxas;
  if (reads_source && !base::has(step.inputs, last_input(step.arguments))) {
    step.source = last_input(step.arguments);
  }
  if (step.tool == Tool::Cicc || step.tool == Tool::Ptxas) {
    step.target = step.option("-arch").value_or("");
  } else if (step.tool == Tool::Nvlink) {
    step.target = step.option("--arch").value_or("");
  }
  return step;
}

bool is_assignment(std::string_view line) {
  const auto name = line.substr(0, line.find('='));
  return !name.empty() && name.size() < line.size() &&
         std::all_of(name.begin(), name.end(), base::is_identifier_char);
}

base::Failure not_understood(std::string_view line) {
  return {"nvcc's plan has a line that is not understood: " + std::string(line.substr(0, 200))};
}

std::optional<Step> filter_step(std::string_view line, const std::vector<Step>& earlier) {
  Step step{.tool = Tool::DependencyFilter};
  line.remove_prefix(kFilter.size());
  if (line.starts_with(" > ")) step.outputs.emplace_back(line.substr(3));
  for (auto one = earlier.rbegin(); one != earlier.rend() && one->tool == Tool::Preprocessor;
       ++one) {
    step.inputs.insert(step.inputs.begin(), one->output(""));
  }
  return step.inputs.empty() ? std::nullopt : std::optional(step);
}

}  // namespace nvcc_guard::plan
