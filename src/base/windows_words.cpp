#include "nvcc_guard/base/windows_words.hpp"

namespace nvcc_guard::base {

// Backslashes count in pairs only before a quote, and two quotes within quotes are one.
Strings split_windows_words(std::string_view line) {
  Strings words;
  bool in_word = false;
  bool quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const bool separates = !quoted && (line[at] == ' ' || line[at] == '\t');
    if (!separates && !in_word) words.emplace_back();
    in_word = !separates;
    if (separates) continue;
    const auto next = std::min(line.find_first_not_of('\\', at), line.size());
    const auto backslashes = next - at;
    if (next == line.size() || line[next] != '"') {
      const auto piece = line.substr(at, std::max<std::size_t>(backslashes, 1));
      words.back() += piece;
      at += piece.size() - 1;
      continue;
    }
    words.back().append(backslashes / 2, '\\');
    at = next;
    const bool doubled = backslashes % 2 == 0 && quoted && line.substr(at).starts_with("\"\"");
    if (doubled) ++at;
    if (doubled || backslashes % 2 == 1) {
      words.back() += '"';
    } else {
      quoted = !quoted;
    }
  }
  return words;
}

std::string join_windows_words(const Strings& words) {
  Strings spelt;
  for (const auto& word : words) {
    if (!word.empty() && word.find_first_of(" \t\n\v\"") == kNotFound) {
      spelt.push_back(word);
      continue;
    }
    auto& text = spelt.emplace_back("\"");
    std::size_t backslashes = 0;
    for (const char c : word) {
      if (c == '"') text.append(backslashes + 1, '\\');
      backslashes = c == '\\' ? backslashes + 1 : 0;
      text += c;
    }
    text.append(backslashes, '\\') += '"';
  }
  return join(spelt, " ");
}

}  // namespace nvcc_guard::base
