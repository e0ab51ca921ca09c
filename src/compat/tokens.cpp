#include "nvcc_guard/compat/tokens.hpp"

namespace nvcc_guard::compat {
namespace {

std::size_t literal_size(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != text.front() && text[at] != '\n')
    at += text[at] == '\\' ? 2U : 1U;
  return std::min(at + 1, text.size());
}

std::size_t word_size(std::string_view text) {
  const bool number = base::is_digit(text.front());
  std::size_t at = 0;
  while (at < text.size() &&
         (base::is_identifier_char(text[at]) || (number && (text[at] == '.' || text[at] == '\''))))
    ++at;
  if (text[at - 1] != 'R' || at > 3 || !text.substr(at).starts_with('"')) return at;
  const auto open = text.find('(', at);
  if (open == kNotFound) return at;
  const auto ending = ')' + std::string(text.substr(at + 1, open - at - 1)) + '"';
  const auto end = text.find(ending, open);
  return end == kNotFound ? text.size() : end + ending.size();
}

std::size_t token_size(std::string_view text) {
  if (text.front() == '"' || text.front() == '\'') return literal_size(text);
  if (base::is_identifier_char(text.front())) return word_size(text);
  if (text.starts_with("...")) return 3;
  return text.starts_with("->") || text.starts_with("::") || text.starts_with("&&") ? 2 : 1;
}

}  // namespace

Tokens::Tokens(std::string_view text, const std::vector<plan::Region>& regions,
               const std::function<bool(const plan::Region&)>& chosen)
    : text_(text) {
  std::vector<std::size_t> open;
  for (const auto& region : regions) {
    if (chosen(region)) read(region, open);
  }
}

void Tokens::read(const plan::Region& region, std::vector<std::size_t>& open) {
  auto line = region.first_line;
  for (auto rest = region.text; !rest.empty();) {
    const char c = rest.front();
    const bool skipped = base::is_space(c) || c == '#';
    const auto piece = rest.substr(0, c == '#' ? rest.find('\n') : token_size(rest));
    rest.remove_prefix(piece.size());
    if (!skipped) tokens_.push_back({piece, line});
    line += std::count(piece.begin(), piece.end(), '\n');
    if (c == '(' || c == '[' || c == '{') open.push_back(tokens_.size() - 1);
    if ((c == ')' || c == ']' || c == '}') && !open.empty()) {
      tokens_.back().partner = open.back();
      tokens_[open.back()].partner = tokens_.size() - 1;
      open.pop_back();
    }
  }
}

std::string_view Tokens::operator[](std::size_t index) const {
  return index < size() ? tokens_[index].text : std::string_view();
}

bool Tokens::is_name(std::size_t index) const {
  const auto text = (*this)[index];
  return !text.empty() && !base::is_digit(text.front()) && base::is_identifier_char(text.front()) &&
         base::is_identifier_char(text.back());
}

std::size_t Tokens::partner(std::size_t index) const {
  return index < size() ? tokens_[index].partner : kNone;
}

std::vector<std::size_t> Tokens::separators(std::size_t open) const {
  const auto close = partner(open);
  if ((*this)[open] != "(" || close == kNone) return {};
  std::vector<std::size_t> found{open};
  // The commas of a template's arguments separate nothing. A > that is followed by ( or :: or {
  // is taken to close one.
  std::vector<std::size_t> commas_before_angle;
  for (auto at = open + 1; at < close; ++at) {
    const auto text = (*this)[at];
    if (partner(at) != kNone && partner(at) > at) at = partner(at);
    if (text == ",") found.push_back(at);
    if (text == "<" && is_name(at - 1)) commas_before_angle.push_back(found.size());
    if (text != ">" || commas_before_angle.empty()) continue;
    const auto next = (*this)[at + 1];
    if (next == "(" || next == "::" || next == "{") found.resize(commas_before_angle.back());
    commas_before_angle.pop_back();
  }
  found.push_back(close);
  return found;
}

std::size_t Tokens::start_of(std::size_t index) const {
  return static_cast<std::size_t>(tokens_.at(index).text.data() - text_.data());
}

void Tokens::insert_before(std::size_t index, std::string text) {
  edits_.push_back({start_of(index), 0, std::move(text)});
}

void Tokens::insert_after(std::size_t index, std::string text) {
  edits_.push_back({start_of(index) + tokens_[index].text.size(), 0, std::move(text)});
}

void Tokens::replace(std::size_t index, std::string text) {
  edits_.push_back({start_of(index), tokens_[index].text.size(), std::move(text)});
}

void Tokens::erase(std::size_t first, std::size_t last) {
  for (auto index = first; index <= last && index < size(); ++index) replace(index, "");
}

std::string Tokens::edited() const {
  auto edits = edits_;
  std::stable_sort(edits.begin(), edits.end(), [](const Edit& left, const Edit& right) {
    return std::pair(left.start, left.size) < std::pair(right.start, right.size);
  });
  std::string result;
  std::size_t copied = 0;
  for (const auto& edit : edits) {
    if (edit.start < copied) continue;
    result.append(text_, copied, edit.start - copied).append(edit.text);
    copied = edit.start + edit.size;
  }
  return result.append(text_, copied);
}

}  // namespace nvcc_guard::compat
