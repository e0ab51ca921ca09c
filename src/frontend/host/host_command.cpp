#include "nvcc_guard/frontend/host/host_command.hpp"

#include <array>

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/table.hpp"

namespace nvcc_guard::host {
namespace {

using Argument = HostCommand::Argument;

// In the order of the enumerators.
constexpr std::array<std::string_view, 10> kRoles{
    "other",        "output", "language",  "phase", "preprocessor",
    "dependencies", "format", "side-file", "once",  "link"};

struct Option {
  std::string pattern;
  Role role = Role::Other;
  bool takes_next = false;
};

const std::vector<Option>& known_options() {
  static const auto kOptions = [] {
    std::vector<Option> options;
    for (const auto& row : base::read_table("gcc_options")) {
      const auto role = role_named(row["role"]);
      for (auto& pattern : base::split(row["options"], " "))
        options.push_back({std::move(pattern), role, !row["value"].empty()});
    }
    return options;
  }();
  return kOptions;
}

bool can_be_read_only_once(const Argument& argument) {
  if (argument.role == Role::Output || argument.role == Role::Dependencies) return false;
  const auto& word = argument.words.back();
  const auto status = argument.role == Role::Input ? base::status(word) : std::nullopt;
  return word == "-" || word.starts_with("/dev/std") || word.starts_with("/dev/fd/") ||
         (status && status->type == base::FileType::Other);
}

// As gcc and clang read them: quotes of both kinds group, and a backslash protects what follows.
Strings words_in(std::string_view text) {
  Strings words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const bool separates = quote == 0 && base::is_space(c);
    if (!separates && !in_word) words.emplace_back();
    in_word = !separates;
    if (c == '\\' && at + 1 < text.size()) {
      words.back() += text[++at];
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else if (in_word) {
      words.back() += c;
    }
  }
  return words;
}

// Returns false for a file that cannot be read twice, or that leads back to itself.
bool read_response_files(Strings& words) {
  int files_left = 2000;
  for (auto word = words.begin() + 1; word != words.end();) {
    if (!word->starts_with('@') || !base::status(word->substr(1))) {
      ++word;
      continue;
    }
    const auto text =
        base::is_regular_file(word->substr(1)) ? base::read_file(word->substr(1)) : std::nullopt;
    if (!text || --files_left == 0) return false;
    const auto more = words_in(*text);
    word = words.insert(words.erase(word), more.begin(), more.end());
  }
  return true;
}

// Of the words after the program.
std::vector<Argument> arguments_in(const Strings& words) {
  std::vector<Argument> arguments;
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    const auto option =
        std::find_if(known_options().begin(), known_options().end(),
                     [&](const Option& one) { return base::matches(one.pattern, *word); });
    const bool is_input = *word == "-" || !word->starts_with('-');
    auto& argument =
        arguments.emplace_back(Argument{{*word}, is_input ? Role::Input : Role::Other});
    if (option == known_options().end()) continue;
    argument.role = option->role;
    const bool is_bare =
        word->size() + (option->pattern.ends_with('*') ? 1 : 0) == option->pattern.size();
    if (option->takes_next && is_bare && !word->ends_with('=') && word + 1 != words.end())
      argument.words.push_back(*++word);
    // CMake writes -Xclang -include-pch -Xclang FILE.
    if (argument.words.front() == "-Xclang" && word->starts_with("-include") &&
        words.end() - word > 2) {
      argument.words.insert(argument.words.end(), word + 1, word + 3);
      argument.role = Role::Preprocessor;
      word += 2;
    }
  }
  return arguments;
}

// As in -o a, -oa or --output=a.
std::string value_of(const Argument& argument) {
  const auto& word = argument.words.back();
  if (argument.words.size() > 1) return word;
  return word.substr(word.starts_with("--") ? word.find('=') + 1 : 2);
}

void add_input(HostCommand& command, std::size_t index, const std::string& forced) {
  static const auto kLanguages = base::read_table("host_languages");
  const auto& name = command.arguments[index].words.front();
  command.inputs.push_back(name);
  if (forced.empty() ? base::extension(name) == ".cu" : forced == "cuda") command.has_cuda = true;
  const bool cxx_driver = base::contains(base::file_name(command.program), "++");
  for (const auto& row : kLanguages) {
    if (forced.empty() ? !base::has(base::split(row["endings"], " "), base::extension(name))
                       : row["name"] != forced)
      continue;
    const bool is_c = row["language"] == "c" && !(cxx_driver && forced.empty());
    command.sources.push_back({index, is_c ? repair::Input::C : repair::Input::Cxx,
                               row["name"].ends_with("header"), forced});
  }
}

}  // namespace

Role role_named(std::string_view name) {
  return static_cast<Role>(std::find(kRoles.begin(), kRoles.end(), name) - kRoles.begin());
}

Strings HostCommand::without(std::initializer_list<Role> roles) const {
  Strings words{program};
  for (const auto& argument : arguments) {
    if (!base::has(roles, argument.role)) base::append(words, argument.words);
  }
  return words;
}

bool HostCommand::has(Role role) const {
  return base::any_of(arguments, [&](const Argument& argument) { return argument.role == role; });
}

std::string HostCommand::object_of(const Source& source) const {
  const std::string stem(base::stem(name_of(source)));
  if (driver == Driver::Gcc) return output.empty() ? stem + ".o" : output;
  if (output.empty() || output.ends_with('/') || output.ends_with('\\'))
    return output + stem + ".obj";
  return base::extension(output).empty() ? output + ".obj" : output;
}

std::optional<HostCommand> HostCommand::parse(Strings words) {
  if (!read_response_files(words)) return std::nullopt;
  HostCommand command{words.front(), arguments_in(words)};
  std::string forced;
  for (std::size_t index = 0; index < command.arguments.size(); ++index) {
    const auto& argument = command.arguments[index];
    const auto& first = argument.words.front();
    if (can_be_read_only_once(argument)) return std::nullopt;
    if (argument.role == Role::Output) command.output = value_of(argument);
    if (argument.role == Role::Language)
      forced = value_of(argument) == "none" ? "" : value_of(argument);
    if (argument.role == Role::Input) add_input(command, index, forced);
    if (argument.role != Role::Phase) continue;
    command.links = false;
    if (first == "-E" || first.starts_with("-M") || first == "--preprocess" ||
        first.ends_with("dependencies"))
      command.only_preprocesses = true;
  }
  if (base::any_of(command.sources, [](const Source& source) { return source.is_header; }))
    command.links = false;
  if (command.inputs.empty() || (command.sources.empty() && !command.links && !command.has_cuda))
    return std::nullopt;
  return command;
}

bool speaks_english(const base::Environment& environment) {
  // gettext takes the first of the last three that is set, and then prefers LANGUAGE to it.
  for (const auto* name : {"LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"}) {
    const auto value = environment.get(name);
    if (value.empty()) continue;
    return value == "C" || value == "POSIX" || value.starts_with("C.") || value.starts_with("en");
  }
  return true;
}

void ask_for_english(base::Environment& environment) {
  environment.set("LC_ALL", "C");
  environment.unset("LANGUAGE");
}

Strings with_default_format(const Strings& words) {
  return HostCommand{words.front(), arguments_in(words)}.without({Role::Format});
}

}  // namespace nvcc_guard::host
