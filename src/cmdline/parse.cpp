#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/cmdline/invocation.hpp"

namespace nvcc_guard::cmdline {
namespace {

using base::Failure;

struct Match {
  const Option* option = nullptr;
  std::optional<std::string> value{};
};

Match match_option(std::string_view word, const Options& options) {
  const bool is_long = word.starts_with("--");
  word.remove_prefix(is_long ? 2 : 1);
  const auto equals = word.find('=');
  const auto name = word.substr(0, equals);
  if (name.empty()) return {};
  for (const auto& option : options) {
    if (name != (is_long ? option.long_name : option.short_name)) continue;
    if (equals == std::string_view::npos) return {&option};
    return {&option, std::string(word.substr(equals + 1))};
  }
  return {};
}

// Tried last, since -lineinfo is no library and -Ofc no optimisation level.
Match match_joined(std::string_view word) {
  for (const auto& option : known_options()) {
    if (option.takes == Takes::JoinedValue && word.substr(1).starts_with(option.short_name)) {
      return {&option, std::string(word.substr(1 + option.short_name.size()))};
    }
  }
  return {};
}

class Parser {
 public:
  Parser(const FileReader& read, const Options& more_options)
      : read_(read), more_options_(more_options) {}

  std::optional<Failure> add_words(const std::vector<Word>& words, Section section,
                                   std::size_t depth) {
    for (auto word = words.begin(); word != words.end(); ++word) {
      Argument argument{"", word->text, Role::None, {word->spelling}, section, depth > 0};
      const auto [option, value] = match(word->text);
      if (option != nullptr) {
        argument.name = option->long_name;
        argument.role = option->role;
        argument.value = value.value_or("");
        if (option->takes == Takes::Nothing && value) return Failure{"a flag has a value"};
        const bool next_is_value = word + 1 != words.end() && !(word + 1)->text.starts_with('-');
        const bool wants_value =
            option->takes == Takes::OptionalValue ? next_is_value : option->takes != Takes::Nothing;
        if (wants_value && !value) {
          if (++word == words.end()) return Failure{"an option lacks its value"};
          argument.value = word->text;
          argument.spelling.push_back(word->spelling);
        }
      }
      if (argument.name != "options-file") {
        invocation_.arguments.push_back(std::move(argument));
      } else if (auto failure = add_files(argument.value, section, depth + 1)) {
        return failure;
      }
    }
    return std::nullopt;
  }

  std::optional<Failure> add_variable(const std::string& text, Section section) {
    const auto words = split_flags_variable(text);
    return words ? add_words(*words, section, 0) : Failure{"a variable has an open quote"};
  }

  Invocation take() { return std::move(invocation_); }

 private:
  Match match(std::string_view word) const {
    if (!word.starts_with('-')) return {};
    for (const auto* options : {&known_options(), &more_options_}) {
      if (auto found = match_option(word, *options); found.option != nullptr) return found;
    }
    return match_joined(word);
  }

  std::optional<Failure> add_files(const std::string& list, Section section, std::size_t depth) {
    for (const auto& listed : split_list(list).value_or(Strings{list})) {
      const auto path = base::replace_all(listed, "\"", "");
      const auto text = read_within_limits(path, depth);
      if (!text) return Failure{"an options file cannot be read"};
      const auto words = split_options_file(*text);
      if (!words) return Failure{"an options file has an open quote"};
      if (auto failure = add_words(*words, section, depth)) return failure;
    }
    return std::nullopt;
  }

  std::optional<std::string> read_within_limits(const std::string& path, std::size_t depth) {
    if (depth > kMostOptionsFileNesting) {
      throw base::Error(
          base::format("{}: options files nest more than {} deep; does one name itself?", path,
                       kMostOptionsFileNesting));
    }
    if (++files_read_ > kMostOptionsFiles) {
      throw base::Error(base::format("{}: the command names more than {} options files", path,
                                     kMostOptionsFiles));
    }
    auto text = read_(path, kMostOptionsFileBytes - bytes_read_ + 1);
    if (text) bytes_read_ += text->size();
    if (bytes_read_ > kMostOptionsFileBytes) {
      throw base::Error(base::format("{}: the command's options files hold more than {} MiB", path,
                                     kMostOptionsFileBytes >> 20U));
    }
    return text;
  }

  const FileReader& read_;
  const Options& more_options_;
  Invocation invocation_;
  std::size_t bytes_read_ = 0;
  std::size_t files_read_ = 0;
};

}  // namespace

base::Result<Invocation> parse(const CommandLine& command, const FileReader& read,
                               const Options& more_options) {
  std::vector<Word> words;
  for (const auto& argument : command.arguments) words.push_back({argument, argument});
  Parser parser(read, more_options);
  auto failure = parser.add_variable(command.prepend_flags, Section::Prepended);
  if (!failure) failure = parser.add_words(words, Section::Arguments, 0);
  if (!failure) failure = parser.add_variable(command.append_flags, Section::Appended);
  if (failure) return *failure;
  return parser.take();
}

}  // namespace nvcc_guard::cmdline
