#include "nvcc_guard/frontend/host/host_compiler.hpp"

#include "cached_compile.hpp"
#include "nvcc_guard/base/interrupt.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/exec/announcer.hpp"
#include "nvcc_guard/exec/run_notes.hpp"
#include "nvcc_guard/exec/tool_run.hpp"
#include "nvcc_guard/frontend/host/host_repair.hpp"
#include "nvcc_guard/frontend/host/msvc_command.hpp"
#include "nvcc_guard/repair/context.hpp"
#include "nvcc_guard/repair/matching.hpp"
#include "nvcc_guard/repair/report.hpp"
#include "nvcc_guard/toolkit/locate.hpp"
#include "nvcc_guard/toolkit/other_toolkits.hpp"

namespace nvcc_guard::host {
namespace {

std::optional<toolkit::Toolkit> find_toolkit(const config::Settings& settings,
                                             const base::Environment& environment) {
  try {
    const auto nvcc = toolkit::locate({"", settings.nvcc}, {}, environment);
    auto toolkit = toolkit::recall(nvcc, environment, cache::Layout{settings.dir}.probes());
    return toolkit ? std::optional(*toolkit) : std::nullopt;
  } catch (const base::Error&) {
    return std::nullopt;
  }
}

Strings for_chosen_toolkit(const Strings& given, const config::Settings& settings,
                           const base::Environment& environment) {
  const bool is_chosen = settings.policy.toolkit_is_chosen && !settings.disable;
  const auto command = is_chosen ? HostCommand::parse(given) : std::nullopt;
  const auto toolkit = command ? find_toolkit(settings, environment) : std::nullopt;
  if (!toolkit) return given;
  const auto unchanged = command->without({});
  auto words = toolkit::with_own_paths_first(unchanged, *toolkit);
  const auto folder = toolkit::run_time_folder(*toolkit);
  if (command->links && !folder.empty() && repair::links_toolkit(words))
    words.insert(words.begin() + 1, {"-L" + folder, "-Xlinker", "-rpath", "-Xlinker", folder});
  return words == unchanged ? given : words;
}

// Most failures of a build are these, and reading the repairs would cost more than they do.
bool is_probe_of_something_else(const HostCommand& command, const exec::StepResult& result,
                                const toolkit::Toolkit& toolkit) {
  if (!repair::is_configure_probe(command.inputs)) return false;
  const auto& headers = toolkit.header_folder;
  return !repair::names_toolkit_folder(in_gccs_terms(command.without({}), command.driver)) &&
         !base::contains(result.transcript.errors, base::real_path(headers).value_or(headers));
}

// Nothing for a command that is not of that kind, or if a fault of ours is in the way.
std::optional<exec::StepResult> through_cache(const HostCommand& command,
                                              const config::Settings& settings,
                                              const base::Environment& environment,
                                              const decltype(HostContext::run)& run,
                                              std::optional<exec::CacheSession>& cache) {
  const auto toolkit = CachedCompile::suits(command, environment)
                           ? find_toolkit(settings, environment)
                           : std::nullopt;
  if (!toolkit) return std::nullopt;
  try {
    const base::TemporaryFolder scratch(base::temporary_folder(environment));
    const HostContext host{*toolkit, settings.policy, scratch.path(),
                           command.driver != Driver::Gcc || speaks_english(environment), run};
    return CachedCompile(command, host, settings, environment, cache.emplace(settings, environment))
        .run();
  } catch (const base::Error&) {
    return std::nullopt;
  }
}

// A configure script hides its tests' errors, and may go on to say only that CUDA is missing.
void note_failed_probe(const HostCommand& command, const exec::StepResult& result,
                       const base::Environment& environment) {
  const auto words = command.without({});
  if (!repair::names_toolkit_folder(in_gccs_terms(words, command.driver))) return;
  const auto diagnostics = diagnostics_of(command, result);
  const auto* error = repair::first_error(diagnostics);
  if (error == nullptr) return;
  const auto cause = repair::likely_cause(diagnostics, words);
  exec::leave_run_note(exec::RunNote::FailedProbe,
                       error->message + (cause.empty() ? "" : "; " + cause), environment);
}

void report(const HostCommand& command, const exec::StepResult& result,
            const config::Settings& settings, const base::Environment& environment,
            std::optional<exec::CacheSession>& cache) {
  if (!result.findings.empty()) {
    exec::Announcer announcer(settings, environment, command.inputs.front(), command.output);
    announcer.announce(result.findings, !result.status.ok());
    if (!result.status.ok()) announcer.entry().details.result = cache::Compile::Result::Failed;
    if (!cache) cache.emplace(settings, environment);
    cache->report({announcer.entry()});
  } else if (cache) {
    cache->report({});
  }
  if (result.status.ok()) return;
  if (repair::is_configure_probe(command.inputs))
    return note_failed_probe(command, result, environment);
  exec::note_failed_step(base::file_name(command.program), command.inputs, command.output,
                         environment);
  exec::leave_run_note(exec::RunNote::LikelyCause,
                       repair::likely_cause(diagnostics_of(command, result), command.without({})),
                       environment);
}

}  // namespace

int run_host_compiler(const Strings& given, const config::Settings& settings,
                      const base::Environment& environment) {
  const bool is_gcc = driver_of(given.front()) == Driver::Gcc;
  const auto arguments = is_gcc ? for_chosen_toolkit(given, settings, environment) : given;
  std::optional<HostCommand> command;
  if (!settings.disable)
    command = is_gcc ? HostCommand::parse(arguments) : parse_msvc(arguments, environment);
  if (!command) base::become({arguments, environment});
  base::catch_interrupts();
  const auto run = [&](const Strings& words, bool for_us) {
    if (!is_gcc) {
      return words == command->without({}) ? run_msvc(arguments, environment)
                                           : run_msvc_again(words, environment);
    }
    base::Command one{words, environment};
    if (for_us) {
      ask_for_english(one.environment);
      // gcc would add to the files that these name.
      for (const auto* name : {"DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"})
        one.environment.unset(name);
    }
    return exec::run_captured(one);
  };
  std::optional<exec::CacheSession> cache;
  auto kept = through_cache(*command, settings, environment, run, cache);
  const auto run_as_given = [&] {
    return is_gcc ? run(arguments, false) : run_msvc(arguments, environment);
  };
  auto result = kept ? *kept : run_as_given();
  const auto toolkit = !kept && may_need_repair(*command, result)
                           ? find_toolkit(settings, environment)
                           : std::nullopt;
  if (toolkit && !is_probe_of_something_else(*command, result, *toolkit)) {
    const base::TemporaryFolder scratch(base::temporary_folder(environment));
    result = repair_host_command(
        *command, result,
        {*toolkit, settings.policy, scratch.path(), !is_gcc || speaks_english(environment), run});
  }
  try {
    exec::print(result.transcript);
  } catch (const base::Error&) {
    // The compiler has words and a status of its own for an output that cannot be written.
    base::become({arguments, environment});
  }
  report(*command, result, settings, environment, cache);
  if (result.status.signal != 0) base::end_as(result.status);
  return result.status.shell_code();
}

}  // namespace nvcc_guard::host
