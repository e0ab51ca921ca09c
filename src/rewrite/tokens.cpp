#include "nvcc_guard/rewrite/tokens.hpp"

#include "nvcc_guard/base/path.hpp"

namespace nvcc_guard::rewrite {
namespace {

std::size_t literal_size(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != text.front() && text[at] != '\n')
    at += text[at] == '\\' ? 2U : 1U;
  return std::min(at + 1, text.size());
}

// gcc and clang take $ and letters beyond ASCII in names.
bool is_name_char(char c) {
  return base::is_identifier_char(c) || c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

std::size_t word_size(std::string_view text) {
  const bool number = base::is_digit(text.front());
  std::size_t at = 0;
  while (at < text.size() &&
         (is_name_char(text[at]) || (number && (text[at] == '.' || text[at] == '\''))))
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
  if (is_name_char(text.front())) return word_size(text);
  if (text.starts_with("...")) return 3;
  return text.starts_with("->") || text.starts_with("::") || text.starts_with("&&") ? 2 : 1;
}

// Of the space, comment or directive that the text begins with; 0 if it is none of them.
std::size_t gap_size(std::string_view text) {
  if (base::is_space(text.front())) return 1;
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (!text.starts_with('#') && !text.starts_with("//")) return 0;
  auto end = text.find('\n');
  while (end != kNotFound && text[end - 1] == '\\') end = text.find('\n', end + 1);
  return std::min(end, text.size());
}

}  // namespace

Tokens::Tokens(const std::vector<plan::Region>& regions,
               const std::function<bool(const plan::Region&)>& chosen) {
  Indices open;
  for (const auto& region : regions) {
    const auto start = size();
    if (chosen(region)) read(region, open);
    if (size() > start) region_starts_.push_back(start);
  }
}

void Tokens::read(const plan::Region& region, Indices& open) {
  auto line = region.first_line;
  for (auto rest = region.text; !rest.empty();) {
    const char c = rest.front();
    const auto gap = gap_size(rest);
    const auto piece = rest.substr(0, gap > 0 ? gap : token_size(rest));
    rest.remove_prefix(piece.size());
    if (gap == 0) tokens_.push_back({piece, line, &region, open.empty() ? kNone : open.back()});
    line += std::count(piece.begin(), piece.end(), '\n');
    if (c == '(' || c == '[' || c == '{') open.push_back(size() - 1);
    if ((c == ')' || c == ']' || c == '}') && !open.empty()) {
      tokens_.back().partner = open.back();
      tokens_.back().parent = tokens_[open.back()].parent;
      tokens_[open.back()].partner = size() - 1;
      open.pop_back();
    }
  }
}

std::string_view Tokens::operator[](std::size_t index) const {
  return index < size() ? tokens_[index].text : std::string_view();
}

bool Tokens::is_name(std::size_t index) const {
  const auto text = (*this)[index];
  return !text.empty() && !base::is_digit(text.front()) && is_name_char(text.front()) &&
         is_name_char(text.back());
}

std::size_t Tokens::partner(std::size_t index) const {
  return index < size() ? tokens_[index].partner : kNone;
}

std::size_t Tokens::parent(std::size_t index) const {
  return index < size() ? tokens_[index].parent : kNone;
}

Tokens::Indices Tokens::separators(std::size_t open) const {
  const auto close = partner(open);
  if ((*this)[open] != "(" || close == kNone) return {};
  Indices found{open};
  // The commas of a template's arguments separate nothing. A > that is followed by ( or :: or {
  // is taken to close one.
  Indices commas_before_angle;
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

std::size_t Tokens::template_name(std::size_t close) const {
  int depth = 0;
  for (auto at = close; at < size(); --at) {
    const auto text = (*this)[at];
    depth += static_cast<int>(text == ">") - static_cast<int>(text == "<");
    if (depth == 0) return is_name(at - 1) ? at - 1 : kNone;
    if (text.find_first_of(";{}()=?|") == 0 || text == "&&") break;
  }
  return kNone;
}

std::string Tokens::spelling(std::size_t first, std::size_t end) const {
  std::string text;
  for (auto at = first; at < end; ++at) {
    const auto before = (*this)[at - 1];
    if (at > first && before.data() + before.size() != (*this)[at].data()) text += ' ';
    text += (*this)[at];
  }
  return text;
}

const Tokens::Indices& Tokens::named(std::string_view name) const {
  static const Indices kNowhere;
  if (by_name_.empty()) {
    for (std::size_t at = 0; at < size(); ++at) {
      if (is_name(at)) by_name_[tokens_[at].text].push_back(at);
    }
  }
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? kNowhere : found->second;
}

Tokens::Indices Tokens::on_line(std::string_view file, std::int64_t line) const {
  Indices found;
  for (const auto start : region_starts_) {
    const auto* region = tokens_[start].region;
    if (region->first_line > line || !base::same_path(region->file, file)) continue;
    for (auto at = start; at < size() && tokens_[at].region == region && tokens_[at].line <= line;
         ++at) {
      if (tokens_[at].line == line) found.push_back(at);
    }
  }
  return found;
}

Tokens::Indices Tokens::on_line(std::string_view file, std::int64_t line,
                                std::string_view name) const {
  Indices found;
  for (const auto at : named(name)) {
    if (tokens_[at].line == line && base::same_path(region(at).file, file)) found.push_back(at);
  }
  return found;
}

Site Tokens::site_of(std::size_t index) const {
  const auto all = on_line(region(index).file, line(index), (*this)[index]);
  const auto ordinal = std::find(all.begin(), all.end(), index) - all.begin();
  return {region(index).file, line(index), std::string((*this)[index]),
          static_cast<std::size_t>(ordinal), all.size()};
}

std::size_t Tokens::find(const Site& site) const {
  const auto all = on_line(site.file, site.line, site.name);
  return all.size() == site.count && site.ordinal < all.size() ? all[site.ordinal] : kNone;
}

}  // namespace nvcc_guard::rewrite
