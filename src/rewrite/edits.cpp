#include "nvcc_guard/rewrite/edits.hpp"

#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/format.hpp"

namespace nvcc_guard::rewrite {

std::size_t Edits::start_of(std::string_view piece) const {
  const auto start = static_cast<std::size_t>(piece.data() - text_.data());
  if (start > text_.size()) throw base::Error("a repair would edit beyond the end of the file");
  return start;
}

void Edits::insert_before(std::string_view piece, std::string text) {
  edits_.push_back({start_of(piece), 0, std::move(text)});
}

void Edits::insert_after(std::string_view piece, std::string text) {
  edits_.push_back({start_of(piece) + piece.size(), 0, std::move(text)});
}

void Edits::replace(std::string_view piece, std::string text) {
  edits_.push_back({start_of(piece), piece.size(), std::move(text)});
}

void Edits::erase(const Tokens& tokens, std::size_t first, std::size_t last) {
  for (auto index = first; index <= last && index < tokens.size(); ++index)
    replace(tokens[index], "");
}

std::string Edits::applied() const {
  auto edits = edits_;
  std::stable_sort(edits.begin(), edits.end(), [](const Edit& left, const Edit& right) {
    return std::pair(left.start, left.size) < std::pair(right.start, right.size);
  });
  std::string result;
  std::size_t copied = 0;
  for (const auto& edit : edits) {
    if (edit.start < copied) {
      throw base::Error(base::format("two repairs would edit the same code: {}",
                                     text_.substr(edit.start, copied - edit.start)));
    }
    result.append(text_, copied, edit.start - copied).append(edit.text);
    copied = edit.start + edit.size;
  }
  return result.append(text_, copied);
}

}  // namespace nvcc_guard::rewrite
