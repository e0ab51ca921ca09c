#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/file_streams.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"

namespace nvcc_guard::base {

std::optional<std::string> read_file(const std::string& path, std::size_t limit) {
  const InputFile file(path);
  if (!file) return std::nullopt;
  // One spare byte, so that the read which finds the end needs no more room.
  std::string content(std::min(std::max(file.size() + 1, std::size_t{512}), limit), '\0');
  std::size_t filled = 0;
  while (filled < limit) {
    if (filled == content.size()) content.resize(std::min(2 * filled, limit));
    const auto piece = file.read(content, filled);
    if (!piece) return std::nullopt;
    if (piece->empty()) break;
    filled += piece->size();
  }
  content.resize(filled);
  return content;
}

std::string read_required_file(const std::string& path) {
  auto content = read_file(path);
  if (!content) throw Error(format("cannot read {}: {}", path, last_system_error()));
  return std::move(*content);
}

bool replace_file(const std::string& path, std::string_view content) {
  ReplacementFile file(path);
  return file.write(content) && file.commit();
}

}  // namespace nvcc_guard::base
