#include "nvcc_guard/frontend/host/host_repair.hpp"

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/compat/advice.hpp"
#include "nvcc_guard/compat/link_repairs.hpp"
#include "nvcc_guard/compat/places.hpp"

namespace nvcc_guard::host {
namespace {

using compat::Language;

bool is_c(const HostCommand::Source& source) { return source.language == Language::C; }

bool writes_dependencies(const Strings& arguments) {
  return base::has(arguments, "-MD") || base::has(arguments, "-MMD");
}

// Without the flags that name an output, a phase or a language, and without any input.
Strings options_of(const HostCommand& command) {
  const auto& words = command.arguments;
  Strings options{words.front()};
  for (std::size_t index = 1; index < words.size(); ++index) {
    const auto& word = words[index];
    const bool with_value = word == "-o" || word == "-x" || word == "-l" || word == "-Xlinker";
    const bool is_input = base::has(command.inputs, index);
    const bool for_later = word == "-c" || word == "-S" || word == "-E" || word.starts_with("-o") ||
                           word.starts_with("-x") || word.starts_with("-l") ||
                           word.starts_with("-Wl,");
    if (with_value) ++index;
    if (!with_value && !is_input && !for_later) options.push_back(word);
  }
  return options;
}

class SourceMender {
 public:
  SourceMender(const HostCommand& command, HostCommand::Source source, const HostContext& context)
      : command_(command),
        source_(source),
        context_(context),
        around_{context.toolkit, context.settings, exec::shim_folder(), source.language} {}

  const std::string& name() const { return command_.arguments[source_.index]; }
  const compat::Repairs& repairs() const { return repairs_; }
  const cache::Inputs& inputs() const { return inputs_; }

  policy::Findings findings() const {
    auto findings = compat::describe(repairs_);
    if (!text_) return findings;
    const auto regions = plan::regions_of(*text_);
    compat::add_places(findings,
                       {compat::survey(regions, compat::foreign_folders(regions, around_))});
    return findings;
  }

  // Returns whether there is a new repair to try.
  bool learn_from(const std::string& diagnostics) {
    const auto before = repairs_;
    options_before_ = mended_options();
    const auto text = [this]() -> const std::string& {
      if (!text_) preprocess(true);
      return *text_;
    };
    compat::choose_repairs(repairs_,
                           {compat::Diagnostics(diagnostics), command_.arguments, text,
                            [this] { return text_with_macros(); }},
                           around_);
    if (repairs_ != before) text_.reset();
    return repairs_ != before;
  }

  // Leaves the mended text in its file.
  exec::StepResult preprocess(bool for_us) {
    auto arguments = mended_options();
    if (for_us) arguments.emplace_back("-fmessage-length=0");
    if (writes_dependencies(arguments)) name_dependency_file(arguments);
    const auto file = text_file();
    base::make_private_folder(std::string(base::folder_of(file)));
    base::append(arguments, {"-E", "-x", is_c(source_) ? "c" : "c++", name(), "-o", file});
    auto result = context_.run(arguments, for_us);
    text_ = result.status.ok() ? base::read_file(file).value_or("") : "";
    base::append(inputs_.sources, plan::files_read(plan::regions_of(*text_)));
    exec::write_intermediate(file, compat::mend_text(*text_, repairs_, around_));
    return result;
  }

  // The compile by itself, with nothing written and no warning hidden.
  exec::StepResult check() {
    auto result = preprocess(true);
    if (!result.status.ok()) return result;
    auto arguments = options_of(command_);
    if (is_c(source_)) {
      std::erase(arguments, "-w");
      arguments.emplace_back("-Wimplicit-function-declaration");
    }

    compat::mend_dialect(arguments, repairs_, source_.language);
    hush_unused_options(arguments);
    base::append(arguments, {"-fmessage-length=0", "-fsyntax-only", text_file()});
    return context_.run(arguments, true);
  }

  // clang points out each option for the preprocessor, and marks its text otherwise than gcc.
  void hush_unused_options(Strings& arguments) const {
    if (base::contains(*text_, "\"<command line>\"")) arguments.emplace_back("-Qunused-arguments");
  }

  // It has the source's stem, so that outputs get their usual names.
  std::string text_file() const {
    return base::format("{}/text-{}/{}{}", context_.folder, source_.index, base::stem(name()),
                        is_c(source_) ? ".i" : ".ii");
  }

  Strings mended_options() const {
    auto arguments = options_of(command_);
    compat::mend_preprocessor_arguments(arguments, repairs_, around_);
    return arguments;
  }

  void mend_in_place(Strings& arguments) const {
    compat::mend_preprocessor_arguments(arguments, repairs_, around_);
  }

  void put_text_in(Strings& arguments) const {
    const auto forced = language_before(source_.index);
    arguments[source_.index] = text_file();
    const auto place = arguments.begin() + static_cast<std::ptrdiff_t>(source_.index);
    if (forced.empty()) return;
    const auto after = arguments.insert(place, {"-x", "none"}) + 3;
    if (source_.index != command_.inputs.back()) arguments.insert(after, {"-x", forced});
  }

 private:
  std::string text_with_macros() const {
    // The repairs that are being chosen must not come in yet.
    auto arguments = options_before_;

    base::append(arguments, {"-MD", "-MF", text_file() + ".d", "-E", "-dD", "-x", "c++", name()});
    return context_.run(arguments, true).transcript.output;
  }

  std::string language_before(std::size_t end) const {
    std::string language;
    const auto& words = command_.arguments;
    for (std::size_t index = 1; index < end; ++index) {
      if (words[index].starts_with("-x"))
        language = words[index] == "-x" ? words[index + 1] : words[index].substr(2);
    }
    return language;
  }

  // Under -E, both would follow the name of our temporary file.
  void name_dependency_file(Strings& arguments) const {
    const auto given = [&](std::string_view flag) {
      return base::any_of(arguments,
                          [&](const std::string& word) { return word.starts_with(flag); });
    };
    const auto object = command_.object_of(source_);
    if (!given("-MT") && !given("-MQ")) base::append(arguments, {"-MQ", object});
    if (!given("-MF"))
      base::append(
          arguments,
          {"-MF", object.substr(0, object.size() - base::extension(object).size()) + ".d"});
  }

  const HostCommand& command_;
  HostCommand::Source source_;
  const HostContext& context_;
  compat::Surroundings around_;
  compat::Repairs repairs_;
  Strings options_before_;
  std::optional<std::string> text_;
  cache::Inputs inputs_;
};

class CommandMender {
 public:
  CommandMender(const HostCommand& command, const HostContext& context)
      : command_(command), context_(context), arguments_(command.arguments) {}

  exec::StepResult run(exec::StepResult result) {
    if (!command_.sources.empty())
      result = command_.only_preprocesses ? mend_preprocessing(result) : mend_sources(result);
    if (command_.links) result = mend_link(result);
    result.inputs += inputs_;
    if (result.status.ok()) {
      base::append(result.findings, findings_);
      return result;
    }
    base::append(result.findings, compat::advice_for(result.transcript.errors));
    const auto dropped = [](const policy::Finding& one) { return one.id == "dead-libraries"; };
    if (base::any_of(findings_, dropped) && base::contains(result.transcript.errors, "undefined"))
      result.findings.push_back(compat::dead_library_needed());
    return result;
  }

 private:
  bool is_readable(const exec::StepResult& result) const {
    const auto wraps = [](const std::string& word) { return word.starts_with("-fmessage-length"); };
    return base::contains(result.transcript.errors, "error: ") &&
           !base::any_of(command_.arguments, wraps);
  }

  void keep_findings(const SourceMender& source) {
    for (auto finding : source.findings()) {
      finding.source = source.name();
      findings_.push_back(finding);
    }
  }

  exec::StepResult mend_preprocessing(exec::StepResult result) {
    SourceMender source(command_, command_.sources.front(), context_);
    while (!result.status.ok() && source.learn_from(result.transcript.errors)) {
      arguments_ = command_.arguments;
      source.mend_in_place(arguments_);
      result = context_.run(arguments_, false);
    }
    keep_findings(source);
    return result;
  }

  // Each source is checked until it passes or nothing is left to try. Then the command runs once
  // more, on the texts of those that were mended.
  exec::StepResult mend_sources(const exec::StepResult& first) {
    compat::Repairs all;
    cache::Transcript warnings;
    for (auto place = command_.sources.rbegin(); place != command_.sources.rend(); ++place) {
      SourceMender source(command_, *place, context_);
      const bool alone =
          command_.sources.size() == 1 && !first.status.ok() && !is_c(*place) && is_readable(first);
      auto errors = alone ? first.transcript.errors : source.check().transcript.errors;
      while (source.learn_from(errors)) errors = source.check().transcript.errors;
      if (source.repairs().empty()) continue;
      auto preprocessed = source.preprocess(false);
      if (!preprocessed.status.ok()) return preprocessed;
      warnings += preprocessed.transcript;
      inputs_ += source.inputs();
      source.put_text_in(arguments_);
      source.hush_unused_options(arguments_);
      keep_findings(source);
      if (!compat::dialect_of(source.repairs()).empty()) all = source.repairs();
    }
    if (arguments_ == command_.arguments) return first;
    compat::mend_dialect(arguments_, all, Language::Cxx);
    // Comments and macros that kept warnings away are gone from the text.
    for (auto& word : arguments_) {
      if (word.starts_with("-Werror=")) word.erase(2, 6);
    }
    arguments_.emplace_back("-Wno-error");
    auto result = context_.run(arguments_, false);
    result.transcript = warnings += result.transcript;
    return result;
  }

  exec::StepResult mend_link(exec::StepResult result) {
    while (!result.status.ok()) {
      const auto found = compat::mend_link(arguments_, result.transcript.errors, context_.toolkit,
                                           context_.settings);
      if (found.empty()) break;
      base::append(findings_, found);
      result = context_.run(arguments_, false);
    }
    return result;
  }

  const HostCommand& command_;
  const HostContext& context_;
  Strings arguments_;
  policy::Findings findings_;
  cache::Inputs inputs_;
};

}  // namespace

bool may_need_repair(const HostCommand& command, const exec::StepResult& result) {
  if (!result.status.ok()) return result.status.signal == 0;
  return !command.only_preprocesses &&
         base::any_of(command.sources, [&](const HostCommand::Source& source) {
           if (!is_c(source)) return false;
           const auto object = command.object_of(source);
           // In LTO code the names are compressed, and only the warning tells.
           return base::contains(result.transcript.errors, "implicit-function-declaration") ||
                  (base::is_regular_file(object) &&
                   compat::calls_removed_function(base::read_file(object).value_or("")));
         });
}

exec::StepResult repair_host_command(const HostCommand& command, exec::StepResult result,
                                     const HostContext& context) {
  return CommandMender(command, context).run(std::move(result));
}

}  // namespace nvcc_guard::host
