#include "nvcc_guard/frontend/tools/tools.hpp"

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/process.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/diag/cmake.hpp"
#include "nvcc_guard/exec/announcer.hpp"
#include "nvcc_guard/exec/cache_session.hpp"
#include "nvcc_guard/exec/run_notes.hpp"
#include "nvcc_guard/exec/shims.hpp"
#include "nvcc_guard/intercept/children.hpp"
#include "nvcc_guard/intercept/programs.hpp"
#include "nvcc_guard/intercept/shadow.hpp"
#include "nvcc_guard/repair/actions.hpp"
#include "nvcc_guard/repair/loop.hpp"
#include "nvcc_guard/repair/report.hpp"
#include "nvcc_guard/repairs/registry.hpp"
#include "nvcc_guard/toolkit/locate.hpp"

namespace nvcc_guard::tools {
namespace {

using repair::Input;

std::string name_of(const std::string& program) {
  const auto path = base::real_path(program).value_or(program);
  return base::kIsWindows ? base::lower(base::stem(path)) : std::string(base::file_name(path));
}

class Tool : public repair::Frontend {
 public:
  explicit Tool(const repair::RepairContext& context) : context_(context) {}

  bool compile(const repair::RepairSet& repairs, repair::Reviewer& reviewer) override {
    auto command = context_.arguments;
    const bool is_cmake = context_.input == Input::CMake;
    repair::edit_link_command(command, repairs, context_);
    if (is_cmake && !repairs.fixes.empty()) {
      // The repairs read what the last attempt has left in the cache.
      std::erase(command, "--fresh");
      // An old CMake would take a separate word for the source folder.
      command.push_back("-C" + base::join_path(context_.shim_folder, "cmake/start.cmake"));
    }
    result_ = base::run_and_capture({command, *context_.environment});
    if (result_.status.ok()) return true;
    const auto& errors = result_.errors;
    reviewer.failed(
        {repair::Stage::Link, "", is_cmake ? diag::parse_cmake(errors) : diag::parse(errors)},
        sources_);
    return false;
  }

  repair::Sources& sources() override { return sources_; }
  const base::Captured& result() const { return result_; }

 private:
  const repair::RepairContext& context_;
  base::Captured result_;
  repair::Sources sources_{{}, {[](const std::string& /*pipeline*/) { return std::string(); }}, {}};
};

void print(const base::Captured& result) {
  base::print(base::Stream::Output, result.output);
  base::print(base::Stream::Errors, result.errors);
}

// `first` is how cmake has failed before the user's eyes. fatbinary has not been run yet.
base::ExitStatus repair_tool(const repair::RepairContext& context,
                             const std::optional<base::ExitStatus>& first,
                             const config::Settings& settings) {
  Tool tool(context);
  auto outcome = repair::compile_with_repairs(tool, context);
  const bool is_repaired = !outcome.repairs.fixes.empty() && !outcome.show_first_errors;
  if (is_repaired || !first) print(tool.result());
  const auto status = is_repaired || !first ? tool.result().status : *first;
  base::append(outcome.findings,
               repair::advice_for(outcome.errors, {}, {}, context.toolkit.version));
  const auto& environment = *context.environment;
  const auto name = name_of(context.arguments.front());
  if (!status.ok()) exec::leave_run_note(exec::RunNote::FailedStep, name, environment);
  if (outcome.findings.empty()) return status;
  exec::Announcer announcer(settings, environment, name);
  announcer.announce(outcome.findings, !status.ok());
  if (!status.ok()) announcer.entry().details.result = cache::Compile::Result::Failed;
  auto own = environment;
  intercept::remove_interception(own);
  exec::CacheSession(settings, own).report({announcer.entry()});
  return status;
}

}  // namespace

bool is_tool(const std::string& program) {
  const auto name = name_of(program);
  return name == "cmake" || name == "fatbinary";
}

int run_tool(const Strings& command, const config::Settings& settings,
             base::Environment environment) {
  environment.unset(intercept::kCompilerVariable);
  environment.set(intercept::kParentVariable, std::to_string(base::own_process_id()));
  const bool is_cmake = name_of(command.front()) == "cmake";
  // Its compilers are to be reached too.
  if (base::kIsWindows && is_cmake && !settings.disable) intercept::follow_children();
  // A configure step that works has the terminal to itself, so one that fails is read in a second
  // run.
  const auto first = is_cmake || settings.disable
                         ? std::optional(base::run_in_foreground({command, environment}))
                         : std::nullopt;
  if (first && (first->code == 0 || settings.disable)) base::end_as(*first);
  auto own = environment;
  intercept::remove_interception(own);
  const auto probes = cache::Layout{settings.dir}.probes();
  const auto toolkit = toolkit::recall(toolkit::locate({"", settings.nvcc}, {}, own), own, probes);
  if (!toolkit) base::end_as(first ? *first : base::run_in_foreground({command, environment}));
  const auto machine =
      settings.gpus ? toolkit::Machine{*settings.gpus} : toolkit::detect_machine(own, probes);
  const repair::RepairContext context{.registry = repairs::registry(),
                                      .toolkit = *toolkit,
                                      .settings = settings.policy,
                                      .shim_folder = exec::shim_folder(),
                                      .input = is_cmake ? Input::CMake : Input::Fatbinary,
                                      .arguments = command,
                                      .environment = &environment,
                                      .machine = &machine};
  return repair_tool(context, first, settings).shell_code();
}

}  // namespace nvcc_guard::tools
