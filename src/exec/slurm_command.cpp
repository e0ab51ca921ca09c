#include "slurm_command.hpp"

#include <array>

namespace nvcc_guard::exec {
namespace {

// Slurm stores a job's variables, and these hold secrets.
constexpr std::array<std::string_view, 2> kSecretVariables{"NVCC_GUARD_*", "AWS_*"};

// A step would ask for all that these gave the job. With --gres=none, some are even an error.
constexpr std::array<std::string_view, 10> kJobVariables{
    "SLURM_GPU*",     "SLURM_GRES*",        "SLURM_STEP_GRES",    "SLURM_TRES_*",
    "SLURM_MEM_*",    "SLURM_CPUS_PER_GPU", "SLURM_NTASKS_PER_*", "SRUN_CPUS_PER_TASK",
    "SLURM_HOSTFILE", "SLURM_DISTRIBUTION"};
// Each takes a value.
constexpr std::array<std::string_view, 7> kJobOptions{
    "--mem*", "--gres*", "--gpu*", "-G*", "--tres-*", "--cpus-per-gpu*", "--ntasks-per-gpu*"};
constexpr std::array<std::string_view, 2> kExcludeOptions{"--exclude*", "-x*"};

template <class Patterns>
bool matches_any(const Patterns& patterns, std::string_view name) {
  return base::any_of(patterns, [&](auto pattern) { return base::matches(pattern, name); });
}

template <class Patterns>
void unset_all(base::Environment& environment, const Patterns& patterns) {
  for (const auto& entry : Strings(environment.entries())) {
    if (const auto name = entry.substr(0, entry.find('=')); matches_any(patterns, name))
      environment.unset(name);
  }
}

// Removes those options, however their values are attached, and returns the values.
template <class Patterns>
Strings take_options(Strings& options, const Patterns& patterns) {
  Strings rest;
  Strings values;
  for (auto word = options.begin(); word != options.end(); ++word) {
    if (!matches_any(patterns, *word)) {
      rest.push_back(*word);
      continue;
    }
    const bool is_long = word->starts_with("--");
    const auto value = is_long ? word->find('=') : 1;
    if (value != kNotFound && value + 1 < word->size()) {
      values.push_back(word->substr(value + 1));
    } else if (word + 1 != options.end()) {
      values.push_back(*++word);
    }
  }
  options = std::move(rest);
  return values;
}

// By default a step holds all of the job's cores, memory and GPUs, so the next one has to wait.
void take_one_core(base::Command& srun, Strings& options) {
  take_options(options, kJobOptions);
  unset_all(srun.environment, kJobVariables);
  // A step with --mem=0 may use the job's memory, and reserves none of it.
  base::append(srun.arguments, {"--exact", "--gres=none", "--mem=0"});
  // Under `srun make`, the outer step holds every core. Slurm's own steps have huge numbers.
  const auto outer = srun.environment.get("SLURM_STEP_ID");
  if (!outer.empty() && outer.size() < 10)
    base::append(srun.arguments, {"--overlap", "--cpu-bind=none"});
}

}  // namespace

base::Command srun_command(const base::Environment& environment, Strings options,
                           Strings avoided_nodes) {
  base::Command srun{{"srun", "--job-name=nvcc-guard", "--nodes=1", "--ntasks=1",
                      "--cpus-per-task=1", "--mpi=none", "--input=none", "--export=ALL"},
                     environment};
  srun.cleans_up = true;
  unset_all(srun.environment, kSecretVariables);
  if (environment.find("SLURM_JOB_ID")) take_one_core(srun, options);
  if (!avoided_nodes.empty()) {
    // Only the last --exclude counts.
    base::append(avoided_nodes, take_options(options, kExcludeOptions));
    options.push_back("--exclude=" + base::join(avoided_nodes, ","));
  }
  base::append(srun.arguments, options);
  // The step reports to us there, wherever an option or a variable sends a job's output.
  base::append(srun.arguments, {"--output=all", "--error=all"});
  return srun;
}

Strings unlabelled_lines(std::string_view output) {
  auto lines = base::split(output, "\r\n");
  for (auto& line : lines) {
    if (line.starts_with("0: ")) line.erase(0, 3);
  }
  return lines;
}

}  // namespace nvcc_guard::exec
