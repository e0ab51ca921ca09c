#include "nvcc_guard/plan/shell_words.hpp"

namespace nvcc_guard::plan {
namespace {

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

class Splitter {
 public:
  Splitter(std::string_view line, const VariableLookup& variable)
      : rest_(line), variable_(variable) {}

  std::optional<Strings> run() {
    while (!rest_.empty()) {
      if (!read_unquoted(take())) return std::nullopt;
    }
    end_word();
    return words_;
  }

 private:
  char take() {
    const char c = rest_.front();
    rest_.remove_prefix(1);
    return c;
  }

  void add(std::string_view text) {
    word_ += text;
    in_word_ = true;
  }
  void add(char c) { add(std::string_view(&c, 1)); }

  void end_word() {
    if (in_word_) words_.push_back(std::move(word_));
    word_.clear();
    in_word_ = false;
  }

  bool read_unquoted(char c) {
    if (c == '"') return read_double_quoted();
    if (c == '\'') return read_single_quoted();
    if (c == '$') return read_variable(false);
    if (is_one_of(c, "`;&|<>()*?") || c == '\0' || (!in_word_ && is_one_of(c, "#~"))) return false;
    if (c == '\\' && rest_.empty()) return false;
    if (c == ' ' || c == '\t') {
      end_word();
    } else {
      add(c == '\\' ? take() : c);
    }
    return true;
  }

  bool read_single_quoted() {
    const auto end = rest_.find('\'');
    if (end == std::string_view::npos) return false;
    add(rest_.substr(0, end));
    rest_.remove_prefix(end + 1);
    return true;
  }

  bool read_double_quoted() {
    in_word_ = true;
    while (!rest_.empty()) {
      const char c = take();
      if (c == '"') return true;
      if (c == '`') return false;
      if (c == '$') {
        if (!read_variable(true)) return false;
      } else {
        add(c == '\\' && !rest_.empty() && is_one_of(rest_.front(), "$`\"\\") ? take() : c);
      }
    }
    return false;
  }

  bool read_variable(bool quoted) {
    const bool braced = rest_.starts_with('{');
    if (braced) take();
    std::string name;
    while (!rest_.empty() && base::is_identifier_char(rest_.front())) name += take();
    if (name.empty()) {
      add('$');
      return !braced && (rest_.empty() || !is_one_of(rest_.front(), "($@*#?!-"));
    }
    if (base::is_digit(name.front()) || (braced && (rest_.empty() || take() != '}'))) return false;
    const auto value = variable_(name);
    if (!quoted && value.find_first_of(" \t\n*?") != std::string::npos) return false;
    if (!value.empty()) add(value);
    return true;
  }

  std::string_view rest_;
  const VariableLookup& variable_;
  Strings words_;
  std::string word_;
  bool in_word_ = false;
};

}  // namespace

std::optional<Strings> split_shell_words(std::string_view line, const VariableLookup& variable) {
  return Splitter(line, variable).run();
}

}  // namespace nvcc_guard::plan
