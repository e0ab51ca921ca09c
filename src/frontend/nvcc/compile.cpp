#include "nvcc_guard/frontend/nvcc/compile.hpp"

#include "cmake_probes.hpp"
#include "compilation.hpp"
#include "nvcc_guard/exec/run_notes.hpp"
#include "nvcc_guard/repair/context.hpp"
#include "nvcc_guard/toolkit/locate.hpp"

namespace nvcc_guard::frontend {
namespace {

// We may be both the launcher and the compiler.
toolkit::Hints take_hints(Strings& arguments, const config::Settings& settings,
                          const base::Environment& environment) {
  toolkit::Hints hints{.launched = "", .setting = settings.nvcc};
  while (!arguments.empty() && toolkit::names_a_compiler(arguments.front(), environment)) {
    if (!settings.policy.toolkit_is_chosen) hints.launched = arguments.front();
    arguments.erase(arguments.begin());
  }
  return hints;
}

cmdline::CommandLine command_line(const Strings& arguments, const base::Environment& environment) {
  return {arguments, environment.get("NVCC_PREPEND_FLAGS"), environment.get("NVCC_APPEND_FLAGS")};
}

}  // namespace

int compile(Strings arguments, const config::Settings& settings,
            const base::Environment& environment) {
  const auto hints = take_hints(arguments, settings, environment);
  const auto given = command_line(arguments, environment);
  if (settings.disable || toolkit::called_by_own_nvcc(environment)) {
    Nvcc(toolkit::locate(hints, {}, environment), given, environment).hand_over();
  }

  auto invocation = cmdline::parse(given, read_once);
  const Nvcc nvcc(
      toolkit::locate(hints, invocation ? *invocation : cmdline::Invocation{}, environment), given,
      environment);
  if (invocation && invocation->has("version"))
    exec::leave_run_note(exec::RunNote::AskedVersion, nvcc.path(), environment);
  if (!invocation || targets::is_query(*invocation)) {
    exec::CacheSession cache(settings, environment);
    cache.disable(invocation ? cache::Bypass::Query : cache::Bypass::Malformed);
    cache.report({});
    invocation ? nvcc.hand_over(*invocation) : nvcc.hand_over();
  }
  const auto warnings = hints.launched.empty() && !environment.find(exec::kRunVariable)
                            ? warnings_for_cmake(*invocation)
                            : policy::Findings{};
  if (!warnings.empty()) {
    exec::Announcer(settings, environment, invocation->inputs().front()).announce(warnings);
    if (!settings.quiet) show_to_cmakes_user(warnings);
  }
  const auto inputs = invocation->inputs();
  const auto output = invocation->last("output-file").value_or("");
  const bool is_question = is_cmakes_question(*invocation);
  const int status = Compilation(nvcc, std::move(*invocation), settings, environment).run();
  if (environment.find(exec::kRunVariable) && !is_question && !repair::is_configure_probe(inputs)) {
    exec::leave_run_note(exec::RunNote::UsedNvcc, nvcc.path(), environment);
    if (status != 0) exec::note_failed_step("nvcc", inputs, output, environment);
  }
  return status;
}

Explanation explain(Strings arguments, const config::Settings& settings,
                    const base::Environment& environment) {
  const auto hints = take_hints(arguments, settings, environment);
  const auto given = command_line(arguments, environment);
  auto invocation = cmdline::parse(given, read_once);
  if (!invocation)
    throw base::Error("nvcc would reject the command: " + invocation.failure().reason);
  if (settings.disable)
    throw base::Error("the disable setting is on, so nvcc gets the command as it is");
  if (targets::is_query(*invocation))
    throw base::Error("the command has no input or only asks a question, so nvcc gets it as it is");
  const Nvcc nvcc(toolkit::locate(hints, *invocation, environment), given, environment);
  return Compilation(nvcc, std::move(*invocation), settings, environment).explain();
}

}  // namespace nvcc_guard::frontend
