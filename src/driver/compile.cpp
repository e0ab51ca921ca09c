#include "nvcc_guard/driver/compile.hpp"

#include "host_choice.hpp"
#include "keys.hpp"
#include "nvcc.hpp"
#include "nvcc_guard/base/interrupt.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/compat/advice.hpp"
#include "nvcc_guard/compat/link_repairs.hpp"
#include "nvcc_guard/toolkit/locate.hpp"
#include "run_plan.hpp"

namespace nvcc_guard::driver {
namespace {

using cache::Bypass;
using cmdline::Invocation;
using cmdline::Role;

// An options file may be a pipe, and the command may be parsed twice.
std::optional<std::string> read_once(const std::string& path, std::size_t limit) {
  static std::map<std::string, std::optional<std::string>> texts;
  if (!texts.contains(path)) texts[path] = base::read_file(path, limit);
  return texts[path];
}

// We read back what a step wrote, which a stream does not allow.
bool writes_to_stream(const Invocation& invocation) {
  auto outputs = invocation.values("output-file");
  base::append(outputs, invocation.values("dependency-output"));
  return base::any_of(outputs, [](const std::string& path) {
    const bool names_a_descriptor =
        path.starts_with("/dev/std") || path.starts_with("/dev/fd/") || path.starts_with("/proc/");
    const auto status = base::status(path);
    return path == "-" || names_a_descriptor ||
           (status && status->type == base::FileType::Other && path != "/dev/null");
  });
}

bool only_links(const Invocation& invocation) {
  const auto is_source = [](const std::string& input) {
    const auto ending = base::extension(input);
    return ending.starts_with(".c") || ending == ".ptx";
  };
  return invocation.phase() == cmdline::Phase::Link && !invocation.has("x") &&
         !base::any_of(invocation.inputs(), is_source);
}

bool links_dead_library(const Invocation& invocation) {
  return base::any_of(invocation.arguments, [](const cmdline::Argument& argument) {
    return base::any_of(base::split(argument.value, ", \""), [&](const std::string& word) {
      return compat::names_dead_library(argument.name == "library" ? "-l" + word : word);
    });
  });
}

std::optional<int> fixed_job_limit(const Invocation& invocation, const Settings& settings) {
  if (settings.jobs > 0) return settings.jobs;
  const auto threads = base::to_integer(invocation.last("threads").value_or(""));
  if (!threads || *threads < 0) return std::nullopt;
  return *threads == 0 ? base::usable_cores()
                       : static_cast<int>(std::min<std::int64_t>(*threads, 4096));
}

class Compilation {
 public:
  Compilation(const Nvcc& nvcc, const cmdline::CommandLine& given, Invocation invocation,
              const Settings& settings, const base::Environment& environment)
      : nvcc_(nvcc),
        given_(given),
        invocation_(std::move(invocation)),
        settings_(settings),
        environment_(environment),
        layout_{settings.dir},
        cache_(settings, environment),
        announcer_(layout_, invocation_.inputs().front(), settings.quiet) {}

  int run() {
    base::catch_interrupts();
    if (invocation_.has(Role::Keep)) cache_.disable(Bypass::Keep);
    if (invocation_.has(Role::NvccOnly) || invocation_.has(Role::Timing))
      cache_.disable(Bypass::NvccOnlyOption);
    if (writes_to_stream(invocation_)) cache_.disable(Bypass::OutputNotAFile);
    const auto machine = local_machine();
    const auto key = command_key(invocation_, nvcc_.path(), machine, settings_, environment_);
    const int status =
        replay_command(invocation_, key, cache_, announcer_) ? 0 : compile(machine, key);
    capacity_.reset();
    cache_.report(announcer_.history());
    return status;
  }

 private:
  toolkit::Machine local_machine() const {
    if (settings_.gpus) return {*settings_.gpus};
    return toolkit::detect_machine(environment_, layout_.probes());
  }

  int compile(const toolkit::Machine& machine, const base::Digest& key) {
    base::reuse_large_buffers();
    if (!only_links(invocation_)) claim_capacity();
    const auto toolkit = toolkit::recall(nvcc_.path(), environment_, layout_.probes());
    if (!toolkit) hand_over(Bypass::UnknownToolkit);
    auto decision = decide(*toolkit, machine);
    const bool may_choose = settings_.policy.allows("host-compiler");
    if (may_choose) consulted_ = drop_missing_host_compiler(decision, environment_);
    if (!decision.changed() && decision.findings.empty() && only_links(invocation_) &&
        !links_dead_library(invocation_))
      hand_over(Bypass::Link);
    try {
      return carry_out(decision, *toolkit, key, may_choose);
    } catch (const HostCompilerRefused& refusal) {
      use_host_compiler(decision, refusal.replacement);
      consulted_.push_back(refusal.refused);
      return carry_out(decision, *toolkit, key, false);
    }
  }

  void claim_capacity() {
    if (!capacity_)
      capacity_.emplace(cache_.daemon(), environment_, fixed_job_limit(invocation_, settings_));
  }

  int carry_out(const policy::Decision& decision, const toolkit::Toolkit& toolkit,
                const base::Digest& key, bool may_change_host_compiler) {
    const base::TemporaryFolder scratch(base::temporary_folder(environment_));
    if (policy::has_error(decision.findings) || invocation_.has(Role::NvccOnly)) {
      return announce(decision.findings) ? nvcc_.run(decision.invocation, scratch.path()) : 1;
    }
    std::string complaint;
    const auto plan = nvcc_.plan(decision, scratch.path(), complaint);
    if (!plan) {
      cache_.disable(Bypass::Malformed);
      const int status = nvcc_.run(decision.invocation, scratch.path());
      announce(compat::advice_for(complaint));
      return status;
    }
    announce(decision.findings);
    if (!*plan || needs_nvcc_itself(decision))
      return leave_to_nvcc(decision, toolkit, scratch.path());
    claim_capacity();
    return run_plan({settings_, nvcc_.path(), toolkit, decision, **plan, cache_, *capacity_,
                     scratch.path(), consulted_, may_change_host_compiler},
                    key, announcer_);
  }

  policy::Decision decide(const toolkit::Toolkit& toolkit, const toolkit::Machine& machine) {
    if (!toolkit.new_options.empty()) {
      auto reread = cmdline::parse(given_, read_once, toolkit.new_options);
      if (!reread) hand_over(Bypass::Malformed);
      invocation_ = std::move(*reread);
    }
    auto decision = policy::decide(invocation_, toolkit, machine, settings_.policy);
    if (!decision.targets_changed && !policy::has_error(decision.findings)) return decision;
    for (const auto& path : toolkit::installed(environment_)) {
      const auto other = toolkit::recall(path, environment_, layout_.probes());
      if (const auto note =
              other ? policy::suggest_toolkit(decision, toolkit, *other) : std::nullopt) {
        decision.findings.push_back(*note);
        break;
      }
    }
    return decision;
  }

  // A timing report is worth less than the meaning of old warp code.
  bool needs_nvcc_itself(const policy::Decision& decision) {
    if (writes_to_stream(invocation_)) return true;
    if (!invocation_.has(Role::Timing)) return false;
    if (!base::any_of(decision.images, [](const arch::Image& image) { return image.lockstep; }))
      return true;
    announce({{policy::Severity::Warning, "timing-not-written",
               "no timing report is written, since only nvcc can write one and it cannot build "
               "lockstep warps"}});
    return false;
  }

  int leave_to_nvcc(const policy::Decision& decision, const toolkit::Toolkit& toolkit,
                    const std::string& scratch) {
    cache_.disable(Bypass::UnknownPlan);
    policy::Findings findings;
    const auto invocation = with_shims(decision, toolkit, settings_.policy, findings);
    if (settings_.policy.strict) policy::make_losses_errors(findings);
    return announce(findings) ? nvcc_.run(invocation, scratch) : 1;
  }

  // Returns whether the compile may go on.
  bool announce(const policy::Findings& findings) {
    announcer_.announce(findings);
    return !policy::has_error(findings);
  }

  [[noreturn]] void hand_over(Bypass reason) {
    cache_.disable(reason);
    cache_.report({});
    nvcc_.hand_over(invocation_);
  }

  const Nvcc& nvcc_;
  const cmdline::CommandLine& given_;
  Invocation invocation_;
  const Settings& settings_;
  const base::Environment& environment_;
  cache::Layout layout_;
  CacheSession cache_;
  Announcer announcer_;
  std::optional<Capacity> capacity_;
  Strings consulted_;
};

}  // namespace

int compile(Strings arguments, const Settings& settings, const base::Environment& environment) {
  toolkit::Hints hints{.launched = "", .setting = settings.nvcc};
  // We may be both the launcher and the compiler.
  while (!arguments.empty() && toolkit::names_a_compiler(arguments.front(), environment)) {
    hints.launched = arguments.front();
    arguments.erase(arguments.begin());
  }
  const cmdline::CommandLine given{arguments, environment.get("NVCC_PREPEND_FLAGS"),
                                   environment.get("NVCC_APPEND_FLAGS")};
  if (settings.disable || toolkit::called_by_own_nvcc(environment)) {
    Nvcc(toolkit::locate(hints, {}, environment), given, environment).hand_over();
  }
  auto invocation = cmdline::parse(given, read_once);
  const Nvcc nvcc(toolkit::locate(hints, invocation ? *invocation : Invocation{}, environment),
                  given, environment);
  if (!invocation || policy::is_query(*invocation)) {
    CacheSession cache(settings, environment);
    cache.disable(invocation ? Bypass::Query : Bypass::Malformed);
    cache.report({});
    invocation ? nvcc.hand_over(*invocation) : nvcc.hand_over();
  }
  return Compilation(nvcc, given, std::move(*invocation), settings, environment).run();
}

}  // namespace nvcc_guard::driver
