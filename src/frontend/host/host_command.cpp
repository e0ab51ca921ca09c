#include <array>

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/frontend/host/host_repair.hpp"

namespace nvcc_guard::host {
namespace {

using compat::Language;

constexpr std::array<std::string_view, 27> kTakeNextWord{"-o",          "-x",
                                                         "-D",          "-U",
                                                         "-I",          "-L",
                                                         "-l",          "-B",
                                                         "-T",          "-u",
                                                         "-z",          "-MF",
                                                         "-MT",         "-MQ",
                                                         "-include",    "-imacros",
                                                         "-isystem",    "-iquote",
                                                         "-idirafter",  "-isysroot",
                                                         "--sysroot",   "--param",
                                                         "-target",     "-Xlinker",
                                                         "-Xassembler", "-Xpreprocessor",
                                                         "-Xclang"};
constexpr std::array<std::string_view, 6> kCxxEndings{".cc", ".cpp", ".cxx", ".c++", ".cp", ".C"};

std::optional<Language> language_of(std::string_view input, std::string_view forced,
                                    bool cxx_driver) {
  const auto ending = base::extension(input);
  const bool by_name = forced.empty() || forced == "none";
  if (by_name ? base::has(kCxxEndings, ending) : forced == "c++") return Language::Cxx;
  if (by_name ? ending != ".c" : forced != "c") return std::nullopt;
  return by_name && cxx_driver ? Language::Cxx : Language::C;
}

bool is_stream(const std::string& word) {
  return word == "-" || word.starts_with("/dev/std") || word.starts_with("/dev/fd/");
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
    if (!base::is_regular_file(word->substr(1)) || --files_left == 0) return false;
    const auto more = words_in(base::read_file(word->substr(1)).value_or(""));
    word = words.insert(words.erase(word), more.begin(), more.end());
  }
  return true;
}

void find_files(HostCommand& command) {
  const auto& words = command.arguments;
  const bool cxx_driver = base::contains(base::file_name(words.front()), "++");
  std::string forced;

  for (std::size_t index = 1; index < words.size(); ++index) {
    const auto& word = words[index];
    if (base::has(kTakeNextWord, word) && index + 1 < words.size()) {
      if (word == "-x") forced = words[index + 1];
      if (word == "-o") command.output = words[index + 1];
      ++index;
    } else if (word.starts_with("-x") || word.starts_with("-o")) {
      (word[1] == 'x' ? forced : command.output) = word.substr(2);
    } else if (!word.starts_with('-')) {
      command.inputs.push_back(index);
      if (const auto language = language_of(word, forced, cxx_driver))
        command.sources.push_back({index, *language});
    }
  }
}

}  // namespace

std::string HostCommand::object_of(const Source& source) const {
  return output.empty() ? std::string(base::stem(arguments[source.index])) + ".o" : output;
}

std::optional<HostCommand> HostCommand::parse(Strings arguments) {
  HostCommand command{std::move(arguments)};
  if (!read_response_files(command.arguments)) return std::nullopt;
  find_files(command);
  const auto& words = command.arguments;
  for (std::size_t index = 1; index < words.size(); ++index) {
    if (is_stream(words[index]) && words[index - 1] != "-o") return std::nullopt;
  }
  const auto has = [&](std::string_view flag) { return base::has(words, flag); };
  command.only_preprocesses = has("-E") || has("-M") || has("-MM");
  command.links = !command.only_preprocesses && !has("-c") && !has("-S") && !has("-fsyntax-only");
  if (command.inputs.empty() || (command.sources.empty() && !command.links)) return std::nullopt;
  return command;
}

}  // namespace nvcc_guard::host
