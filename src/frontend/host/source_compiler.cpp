#include "source_compiler.hpp"

#include "fallthrough.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/repair/actions.hpp"

namespace nvcc_guard::host {
namespace {

using repair::Input;

bool depends_on_macros(const std::string& warning) {
  static const auto kRows = base::read_table("macro_warnings");
  return base::any_of(kRows, [&](const base::Row& row) {
    return base::has(base::split(row["names"], " "), warning);
  });
}

}  // namespace

SourceCompiler::SourceCompiler(const HostCommand& command, const HostCommand::Source& source,
                               const HostContext& host, const repair::RepairContext& context)
    : command_(command),
      source_(source),
      host_(host),
      context_(context),
      is_clang_(base::contains(
          base::file_name(base::real_path(command.program).value_or(command.program)), "clang")) {}

bool SourceCompiler::compile(const repair::RepairSet& repairs, repair::Reviewer& reviewer) {
  auto preprocess = on_source(for_check(), repairs);
  preprocess.emplace_back("-E");
  // A file would be removed after an error, and the text so far shows whose headers were read.
  auto result = host_.run(preprocess, true);
  unedited_ = edited_ = std::move(result.transcript.output);
  preprocessor_spoke_ = !result.transcript.errors.empty();
  is_clang_ = is_clang_ || base::contains(unedited_, "\"<command line>\"");
  base::append(inputs_.sources, plan::files_read(plan::regions_of(unedited_)));
  const auto with_macros = [this, preprocess](const std::string& /*pipeline*/) mutable {
    preprocess.emplace_back("-dD");
    return host_.run(preprocess, true).transcript.output;
  };
  sources_.emplace(Strings{""},
                   repair::Sources::Readers{
                       [this](const std::string& /*pipeline*/) { return edited_; },
                       [this](const std::string& /*pipeline*/) { return unedited_; }, with_macros},
                   context_.folders());
  is_edited_ = false;
  finished_.reset();
  auto stage = repair::Stage::Preprocess;
  if (result.status.ok() && !command_.only_preprocesses) {
    edited_ = repair::edit_text(unedited_, repairs, context_);
    is_edited_ = edited_ != unedited_;
    if (reviewer.preprocessed(*sources_)) return false;
    if (finishes_each_attempt_ && repairs.questions.empty()) {
      finished_ = finish(repairs);
      if (finished_->status.ok() || finished_->status.signal != 0) return finished_->status.ok();
    }
    result = check_text(repairs);
    stage = repair::Stage::Parse;
  }
  const bool succeeded = result.status.ok();
  reviewer.failed({stage, "", diag::parse(result.transcript.errors), succeeded}, *sources_);
  return succeeded;
}

// Its diagnostics have the lines of the text that the repairs edit, which the source's would not
// where a macro is expanded.
exec::StepResult SourceCompiler::check_text(const repair::RepairSet& repairs) {
  exec::write_intermediate(text_file(), edited_);
  const auto check = [&] {
    auto command = for_check({Role::Preprocessor});
    if (source_.language == Input::C) {
      if (std::erase(command, "-w") > 0) command.emplace_back("-Wno-error");
      command.emplace_back("-Wimplicit-function-declaration");
    }
    add_text_options(command, repairs);
    command.emplace_back("-fsyntax-only");
    return host_.run(command, true);
  };
  auto result = check();
  return silence_false_warnings(diag::parse(result.transcript.errors), repairs) ? check() : result;
}

// Returns whether there are more to silence.
bool SourceCompiler::silence_false_warnings(const diag::Diagnostics& diagnostics,
                                            const repair::RepairSet& repairs) {
  Strings doubtful;
  for (const auto& diagnostic : diagnostics) {
    if (depends_on_macros(diagnostic.option)) base::add_unique(doubtful, diagnostic.option);
  }
  if (doubtful.empty()) return false;
  auto command = on_source(for_check(), repairs);
  command.emplace_back("-fsyntax-only");
  for (const auto& real : diag::parse(host_.run(command, true).transcript.errors))
    std::erase(doubtful, real.option);
  for (const auto& warning : doubtful) silenced_.push_back("-Wno-" + warning);
  return !doubtful.empty();
}

exec::StepResult SourceCompiler::finish(const repair::RepairSet& repairs) {
  if (repairs.fixes.empty() && finishes_each_attempt_)
    return host_.run(command_.without({}), false);
  if (repairs.fixes.empty() || !is_edited_) {
    auto command = on_source(
        command_.without({Role::Input, Role::Output, Role::Language, Role::Once, Role::Link}),
        repairs);
    if (command_.links) name_dependency_file(command);
    add_output(command);
    return host_.run(command, false);
  }
  cache::Transcript warnings;
  if (preprocessor_spoke_ || command_.has(Role::Dependencies)) {
    auto command =
        on_source(command_.without({Role::Input, Role::Output, Role::Language, Role::Phase,
                                    Role::SideFile, Role::Once, Role::Link}),
                  repairs);
    name_dependency_file(command);
    command.emplace_back("-E");
    auto result = host_.run(command, false);
    result.transcript.output.clear();
    if (!result.status.ok()) return result;
    if (preprocessor_spoke_) warnings = result.transcript;
  }
  exec::write_intermediate(
      text_file(), is_clang_ ? edited_ : with_fallthrough_comments({edited_, context_.folders()}));
  auto command = command_.without({Role::Input, Role::Output, Role::Language, Role::Preprocessor,
                                   Role::Dependencies, Role::Once, Role::Link});
  add_text_options(command, repairs);
  add_output(command);
  auto result = host_.run(command, false);
  result.transcript = warnings += result.transcript;
  result.transcript.errors = repair::in_users_terms(result.transcript.errors);
  return result;
}

Strings SourceCompiler::for_check(std::initializer_list<Role> more_left_out) const {
  Strings command{command_.program};
  for (const auto& argument : command_.arguments) {
    const bool kept = argument.role == Role::Other || argument.role == Role::Preprocessor;
    if (kept && !base::has(more_left_out, argument.role)) base::append(command, argument.words);
  }
  command.emplace_back("-fmessage-length=0");
  if (is_clang_) command.emplace_back("-ferror-limit=0");
  return command;
}

Strings SourceCompiler::on_source(Strings command, const repair::RepairSet& repairs) const {
  repair::edit_preprocessor_command(command, repairs, context_);
  // It would point out each option that only another phase uses.
  if (is_clang_) command.emplace_back("-Qunused-arguments");
  const std::string language = source_.language == Input::C ? "c" : "c++";
  base::append(command, {"-x", source_.is_header ? language + "-header" : language,
                         command_.name_of(source_)});
  return command;
}

void SourceCompiler::add_text_options(Strings& command, const repair::RepairSet& repairs) const {
  repair::edit_compile_command(command, repairs, context_);
  base::append(command, silenced_);
  if (is_clang_) command.emplace_back("-Qunused-arguments");
  base::append(command,
               {"-x", source_.language == Input::C ? "cpp-output" : "c++-cpp-output", text_file()});
}

void SourceCompiler::add_output(Strings& command) const {
  if (!command_.links) {
    if (!command_.output.empty()) base::append(command, {"-o", command_.output});
    return;
  }
  base::append(command, {"-c", "-o", object()});
  // gcc names coverage notes and the like after the program, and puts them beside it.
  if (!is_clang_ && command_.has(Role::SideFile))
    command.insert(command.begin() + 1,
                   {"-dumpdir", (command_.output.empty() ? "a" : command_.output) + '-'});
}

// Both would otherwise follow the name of our own output.
void SourceCompiler::name_dependency_file(Strings& command) const {
  const auto given = [&](std::string_view flag) {
    return base::any_of(command, [&](const std::string& word) { return word.starts_with(flag); });
  };
  const bool by_driver = given("-MD") || given("-MMD") || given("--write-");
  const auto object = command_.object_of(source_);
  // gcc's driver knows nothing of what follows -Wp, and its preprocessor names the source's stem.
  if ((by_driver || (is_clang_ && given("-Wp,-M"))) && !given("-MT") && !given("-MQ"))
    base::append(command, {"-MQ", object});
  if (by_driver && !given("-MF"))
    base::append(command,
                 {"-MF", object.substr(0, object.size() - base::extension(object).size()) + ".d"});
}

// It has the source's stem, so that outputs get their usual names.
std::string SourceCompiler::file_named(std::string_view ending) const {
  const auto folder = base::format("{}/text-{}", host_.folder, source_.index);
  base::make_private_folder(folder);
  return base::format("{}/{}{}", folder, base::stem(command_.name_of(source_)), ending);
}

std::string SourceCompiler::text_file() const {
  return file_named(source_.language == Input::C ? ".i" : ".ii");
}

}  // namespace nvcc_guard::host
