#include "nvcc_guard/compat/overrides.hpp"

#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/table.hpp"

namespace nvcc_guard::compat {
namespace {

constexpr std::string_view kOperator = "operator";

// Finds where the global declarations of some names begin, in text that comes a piece at a time.
class DeclarationFinder {
 public:
  explicit DeclarationFinder(const std::set<std::string>& names) : names_(names) {}

  void read(std::string_view text) {
    for (std::size_t at = 0; at < text.size();) at = read_token(text, at);
  }

  const std::set<const char*>& starts() const { return starts_; }

 private:
  std::size_t read_token(std::string_view text, std::size_t at) {
    const char c = text[at];
    if (base::is_space(c)) return at + 1;
    if (c == '#') return std::min(text.find('\n', at), text.size());
    if (statement_ == nullptr) {
      statement_ = text.data() + at;
      eligible_ = true;
    }
    if (c == '"' || c == '\'') return end_of_literal(text, at);
    const auto word = base::leading_word(text.substr(at));
    if (word.empty()) {
      read_punctuation(c);
      return at + 1;
    }
    if (braces_ == 0 && parentheses_ == 0)
      read_word(word, base::trim(text.substr(at + word.size(), 8)));
    return at + word.size();
  }

  static std::size_t end_of_literal(std::string_view text, std::size_t open) {
    auto at = open + 1;
    while (at < text.size() && text[at] != text[open] && text[at] != '\n')
      at += text[at] == '\\' ? 2U : 1U;
    return at + 1;
  }

  void read_punctuation(char c) {
    braces_ += static_cast<int>(c == '{') - static_cast<int>(c == '}');
    parentheses_ += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    if (braces_ != 0 || parentheses_ != 0) return;
    if (c == ';' || c == '}') statement_ = nullptr;
    // What follows is a member's name or an initialiser.
    if (c == ':' || c == '=') eligible_ = false;
  }

  void read_word(std::string_view word, std::string_view next) {
    // Built-in functions are extern, and have no body to be a template.
    if (word == "template" || word == "typedef" || word == "extern") eligible_ = false;
    const bool declares =
        word == kOperator ? next.find_first_of("+-*/=!<>") == 0 : next.starts_with('(');
    if (eligible_ && declares && names_.contains(std::string(word))) starts_.insert(statement_);
  }

  const std::set<std::string>& names_;
  std::set<const char*> starts_;
  const char* statement_ = nullptr;
  bool eligible_ = false;
  int braces_ = 0;
  int parentheses_ = 0;
};

}  // namespace

std::set<std::string> colliding_names(std::string_view diagnostics) {
  static const auto kErrors = base::read_table("collision_errors");
  std::set<std::string> names;
  while (!diagnostics.empty()) {
    const auto line = base::take_line(diagnostics);
    const auto quote = line.find('"');
    const auto reports = [&](const base::Row& row) { return base::contains(line, row[0]); };
    if (quote == kNotFound || base::contains(line, ": type \"") || !base::any_of(kErrors, reports))
      continue;
    // On a terminal, the name is in bold.
    auto start = quote + 1;
    if (line.substr(start).starts_with('\x1b')) start = line.find('m', start) + 1;
    const auto name = base::leading_word(line.substr(start));
    names.emplace(name.empty() ? kOperator : name);
  }
  return names;
}

std::string make_overridable(const std::vector<plan::Region>& regions,
                             const Strings& foreign_folders, const std::set<std::string>& names) {
  DeclarationFinder finder(names);
  for (const auto& region : regions) {
    // CCCL and the like, in folders of their own, declare nothing global.
    auto folder = base::folder_of(region.file);
    if (base::file_name(folder) == "crt") folder = base::folder_of(folder);
    if (base::has(foreign_folders, folder)) finder.read(region.text);
  }
  std::string result;
  auto start = finder.starts().begin();
  for (const auto& region : regions) {
    result += region.marker;
    const char* copied = region.text.data();
    const char* end = copied + region.text.size();
    for (; start != finder.starts().end() && *start < end; copied = *start++) {
      result.append(copied, *start).append("template <class...> ");
    }
    result.append(copied, end);
  }
  return result;
}

}  // namespace nvcc_guard::compat
