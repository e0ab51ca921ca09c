#include "nvcc_guard/frontend/host/host_repair.hpp"

#include <array>
#include <list>
#include <memory>

#include "cl_compiler.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/frontend/host/msvc_command.hpp"
#include "nvcc_guard/repair/matching.hpp"
#include "nvcc_guard/repair/report.hpp"
#include "nvcc_guard/repairs/registry.hpp"
#include "source_compiler.hpp"
#include "whole_command.hpp"

namespace nvcc_guard::host {
namespace {

using exec::StepResult;
using repair::Input;

// What the names of the toolkit's functions begin with.
constexpr std::array<std::string_view, 2> kPrefixes{"cu", "npp"};

// The symbols of an object that may be the toolkit's. One may share its ending with another's.
Strings cuda_symbols_in(const std::string& path) {
  constexpr std::size_t kShortest = 8;
  Strings names;
  const auto object = base::is_regular_file(path) ? base::read_file(path) : std::nullopt;
  const auto bytes = object ? std::string_view(*object) : "";
  for (const auto prefix : kPrefixes) {
    for (auto at = base::find(bytes, prefix); at != kNotFound;
         at = base::find(bytes, prefix, at + 1)) {
      const auto name = base::leading_word(bytes.substr(at));
      const bool has_capital = base::any_of(name, [](char c) { return c >= 'A' && c <= 'Z'; });
      if (name.size() >= kShortest && has_capital &&
          bytes.substr(at + name.size()).starts_with('\0'))
        names.emplace_back(name);
    }
  }
  return names;
}

// The toolkit's functions that a file calls although it has compiled. C lets a call of an
// undeclared function compile, and in LTO code only the warning tells.
Strings functions_called(const HostCommand& command, const HostCommand::Source& source,
                         const StepResult& result) {
  if (command.only_preprocesses) return {};
  auto names = command.links ? Strings{} : cuda_symbols_in(command.object_of(source));
  for (const auto& diagnostic : diagnostics_of(command, result)) {
    const bool is_missed = diagnostic.kind == diag::Kind::Undeclared ||
                           diagnostic.kind == diag::Kind::UndefinedSymbol ||
                           diagnostic.kind == diag::Kind::BadCall;
    const auto begins = [&](std::string_view prefix) {
      return diagnostic.subject.starts_with(prefix);
    };
    if (is_missed && base::any_of(kPrefixes, begins)) names.push_back(diagnostic.subject);
  }
  return names;
}

std::unique_ptr<SourceFrontend> frontend_for(const HostCommand& command,
                                             const HostCommand::Source& source,
                                             const HostContext& host,
                                             const repair::RepairContext& context) {
  if (command.driver == Driver::Cl)
    return std::make_unique<ClCompiler>(command, source, host, context);
  return std::make_unique<SourceCompiler>(command, source, host, context);
}

// One source of the command, and how its loop has ended.
struct Candidate {
  Candidate(const HostCommand& command, const HostCommand::Source& its_source,
            const HostContext& host, repair::RepairContext its_context)
      : source(its_source),
        context(std::move(its_context)),
        compiler(frontend_for(command, source, host, context)) {}

  bool is_repaired() const {
    return !outcome.repairs.fixes.empty() && !outcome.show_first_errors && compiler->can_finish();
  }

  const HostCommand::Source& source;
  repair::RepairContext context;
  std::unique_ptr<SourceFrontend> compiler;
  repair::Outcome outcome{.succeeded = true};
};

class CommandRepair {
 public:
  CommandRepair(const HostCommand& command, const HostContext& host)
      : command_(command),
        host_(host),
        words_(command.without({})),
        is_probe_(repair::is_configure_probe(command.inputs)) {}

  StepResult run(StepResult result) {
    if (command_.has_cuda && !result.status.ok()) result = repair_whole(Input::ClangCuda, result);
    result = repair_sources(std::move(result));
    if (command_.links && !result.status.ok() && may_link_)
      result = repair_whole(Input::Link, result);
    return conclude(std::move(result));
  }

  // PyTorch's headers take the compiler half a minute and the preprocessor a second, so the text is
  // looked at first, and each attempt is a real compile.
  StepResult look_and_compile() {
    const auto& source = command_.sources.front();
    Candidate candidate(command_, source, host_, context_for(source.language));
    candidate.compiler->finish_each_attempt();
    const auto& outcome = candidate.outcome =
        repair::compile_with_repairs(*candidate.compiler, candidate.context);
    inputs_ = candidate.compiler->inputs();
    errors_ = outcome.errors;
    const auto repairs = candidate.is_repaired() ? outcome.repairs : repair::RepairSet{};
    const auto& last = candidate.compiler->finished();
    const bool is_final = last && last->status.ok() == outcome.succeeded &&
                          repairs.fixes.size() == outcome.repairs.fixes.size();
    auto result = is_final ? *last : candidate.compiler->finish(repairs);
    keep_findings(candidate, result);
    return conclude(std::move(result));
  }

 private:
  StepResult conclude(StepResult result) {
    result.inputs += inputs_;
    if (!result.status.ok()) {
      base::append(errors_, diagnostics_of(command_, result));
      if (!is_probe_)
        base::append(findings_, repair::advice_for(errors_, {}, {}, host_.toolkit.version,
                                                   host_.settings.skipped));
    }
    base::append(result.findings, findings_);
    return result;
  }

  repair::RepairContext context_for(Input input) const {
    return {.registry = repairs::registry(),
            .toolkit = host_.toolkit,
            .settings = host_.settings,
            .shim_folder = exec::shim_folder(),
            .input = input,
            .arguments = in_gccs_terms(words_, command_.driver),
            .is_probe = is_probe_,
            .source = command_.sources.empty() ? "" : command_.name_of(command_.sources.front()),
            .scratch = host_.folder};
  }

  // An ordinary error costs no second compile.
  bool is_worth_checking(const Candidate& candidate, const StepResult& first) const {
    const auto is_suspect = [&](const std::string& name) {
      return repair::is_watched_symbol(name, candidate.context) ||
             (candidate.source.language == Input::C &&
              repair::may_be_removed_function(name, candidate.context));
    };
    if (base::any_of(functions_called(command_, candidate.source, first), is_suspect)) return true;
    if (first.status.ok()) return false;
    return !host_.in_english || command_.has(Role::Format) ||
           repair::may_match(diagnostics_of(command_, first), candidate.context);
  }

  StepResult repair_sources(StepResult first) {
    std::list<Candidate> candidates;
    for (const auto& source : command_.sources) {
      auto& candidate =
          candidates.emplace_back(command_, source, host_, context_for(source.language));
      if (!is_worth_checking(candidate, first)) continue;
      candidate.outcome = repair::compile_with_repairs(*candidate.compiler, candidate.context);
      inputs_ += candidate.compiler->inputs();
      base::append(errors_, candidate.outcome.errors);
    }
    const bool all_succeed = std::all_of(candidates.begin(), candidates.end(),
                                         [](const auto& one) { return one.outcome.succeeded; });
    // What has compiled as it is must not fail through us.
    if (first.status.ok() && !all_succeed) return first;
    if (base::any_of(candidates, [](const Candidate& one) { return one.is_repaired(); }))
      return compile_one_by_one(candidates);
    for (const auto& candidate : candidates) {
      const auto& outcome = candidate.outcome;
      if (!outcome.succeeded || outcome.repairs.fixes.empty())
        keep_findings(candidate, outcome.findings);
    }
    return first;
  }

  // So that no file's repairs, dialect or warning options reach another.
  StepResult compile_one_by_one(std::list<Candidate>& candidates) {
    StepResult all;
    const auto add = [&all](const StepResult& one) {
      all.transcript += one.transcript;
      if (all.status.ok()) all.status = one.status;
    };
    auto rest = command_;
    for (auto& candidate : candidates) {
      const auto& outcome = candidate.outcome;
      const auto result = candidate.compiler->finish(candidate.is_repaired() ? outcome.repairs
                                                                             : repair::RepairSet{});
      add(result);
      keep_findings(candidate, result);
      auto& words = rest.arguments[candidate.source.index].words;
      words = command_.links ? in_place_of(candidate) : Strings{};
    }
    may_link_ = all.status.ok();
    // Files in other languages are left, and the link.
    const bool has_more =
        command_.driver == Driver::Gcc && command_.inputs.size() > command_.sources.size();
    words_ =
        has_more
            ? rest.without({Role::Once})
            : rest.without({Role::Once, Role::Preprocessor, Role::Dependencies, Role::Language});
    if (command_.links ? may_link_ : has_more) add(host_.run(words_, false));
    return all;
  }

  Strings in_place_of(const Candidate& candidate) const {
    const auto& forced = candidate.source.forced;
    const bool has_more = command_.inputs.size() > command_.sources.size();
    if (forced.empty() || !has_more) return {candidate.compiler->object()};
    Strings words{"-x", "none", candidate.compiler->object()};
    if (command_.name_of(candidate.source) != command_.inputs.back())
      base::append(words, {"-x", forced});
    return words;
  }

  StepResult repair_whole(Input input, const StepResult& first) {
    const auto context = context_for(input);
    WholeCommand whole(command_, words_, first, host_, context);
    const auto outcome = repair::compile_with_repairs(whole, context);
    base::append(findings_, outcome.findings);
    base::append(errors_, outcome.errors);
    if (outcome.show_first_errors) return first;
    // The link may need repairs of its own.
    if (input != Input::Link) repair::edit_link_command(words_, outcome.repairs, context);
    return whole.result();
  }

  // The real compile may end otherwise than the last check did.
  void keep_findings(const Candidate& candidate, const StepResult& result) {
    const auto& outcome = candidate.outcome;
    if (result.status.ok() == outcome.succeeded) {
      keep_findings(candidate, outcome.findings);
    } else {
      keep_findings(candidate, result.status.ok()
                                   ? repair::describe(outcome.repairs, candidate.context)
                                   : repair::describe_failure(outcome.repairs, {}));
    }
  }

  void keep_findings(const Candidate& candidate, policy::Findings findings) {
    for (auto& finding : findings) finding.source = command_.name_of(candidate.source);
    base::append(findings_, findings);
  }

  const HostCommand& command_;
  const HostContext& host_;
  Strings words_;
  bool is_probe_;
  bool may_link_ = true;
  policy::Findings findings_;
  diag::Diagnostics errors_;
  cache::Inputs inputs_;
};

}  // namespace

diag::Diagnostics diagnostics_of(const HostCommand& command, const StepResult& result) {
  const auto& [output, errors] = result.transcript;
  return diag::parse(command.driver == Driver::Gcc || command.only_preprocesses ? errors
                                                                                : errors + output);
}

bool may_need_repair(const HostCommand& command, const StepResult& result) {
  if (!result.status.ok()) return result.status.signal == 0;
  return base::any_of(command.sources, [&](const HostCommand::Source& source) {
    return !functions_called(command, source, result).empty();
  });
}

StepResult repair_host_command(const HostCommand& command, StepResult result,
                               const HostContext& context) {
  return CommandRepair(command, context).run(std::move(result));
}

StepResult compile_host_command(const HostCommand& command, const HostContext& context) {
  const auto words = command.without({});
  if (command.driver == Driver::Gcc && command.sources.front().language == Input::Cxx &&
      !repair::pytorch_folder_in(words).empty())
    return CommandRepair(command, context).look_and_compile();
  const auto result = context.run(words, false);
  return may_need_repair(command, result) ? repair_host_command(command, result, context) : result;
}

}  // namespace nvcc_guard::host
