#include "nvcc_guard/cmdline/words.hpp"
#include "nvcc_guard/base/platform.hpp"

namespace nvcc_guard::cmdline {

namespace {

bool escapes(std::string_view rest) { return rest.starts_with(base::kIsWindows ? "\\\"" : "\\"); }

}  // namespace

std::optional<std::vector<Word>> split_options_file(std::string_view text) {
  std::vector<Word> words;
  for (text = base::trim(text); !text.empty(); text = base::trim(text)) {
    Word word;
    bool quoted = false;
    std::size_t end = 0;
    for (; end < text.size() && (quoted || !base::is_space(text[end])); ++end) {
      if (text[end] == '"') {
        quoted = !quoted;
      } else if (!escapes(text.substr(end)) || ++end < text.size()) {
        word.text += text[end];
      }
    }
    if (quoted || end > text.size()) return std::nullopt;
    word.spelling = text.substr(0, end);
    text.remove_prefix(end);
    words.push_back(std::move(word));
  }
  return words;
}

std::optional<std::vector<Word>> split_flags_variable(std::string_view text) {
  auto words = split_options_file(text);
  if (!words) return std::nullopt;
  for (auto& word : *words) word.text = word.spelling;
  return words;
}

std::optional<Strings> split_list(std::string_view text) {
  Strings items(1);
  bool quoted = false;
  bool bracketed = false;
  for (const char c : text) {
    if (c == '"') quoted = !quoted;
    if (c == '[' || c == ']') bracketed = c == '[';
    if (c == ',' && !quoted && !bracketed) {
      items.emplace_back();
    } else {
      items.back() += c;
    }
  }
  if (quoted || bracketed) return std::nullopt;
  std::erase(items, "");
  return items;
}

std::string quote_for_options_file(std::string_view word) {
  std::string spelling = "\"";
  for (const char c : word) {
    if (c == '"' || (c == '\\' && !base::kIsWindows)) spelling += '\\';
    spelling += c;
  }
  return spelling + '"';
}

}  // namespace nvcc_guard::cmdline
