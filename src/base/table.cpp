#include "nvcc_guard/base/table.hpp"

#include <stdexcept>

#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::base {
namespace {

// Every cache hit reads a table, and most of that is padding.
std::string_view without_padding(std::string_view cell) {
  constexpr std::string_view kSpaces = "        ";
  while (cell.ends_with(kSpaces)) cell.remove_suffix(kSpaces.size());
  return trim(cell);
}

Row::Cells split_cells(std::string_view line, std::size_t columns) {
  Row::Cells cells;
  cells.reserve(columns);
  for (auto bar = line.find('|'); bar != std::string_view::npos; bar = line.find('|')) {
    cells.push_back(without_padding(line.substr(0, bar)));
    line.remove_prefix(bar + 1);
  }
  cells.push_back(trim(line));
  return cells;
}

std::vector<Row> parse_rows(std::string_view text) {
  std::vector<Row> rows;
  rows.reserve(static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n')));
  std::shared_ptr<const Row::Cells> headings;
  while (!text.empty()) {
    const auto line = trim(take_line(text));
    if (line.empty() || line.starts_with('#')) continue;
    if (!headings) {
      headings = std::make_shared<const Row::Cells>(split_cells(line, 0));
      continue;
    }
    auto cells = split_cells(line, headings->size());
    if (cells.size() > headings->size())
      throw std::logic_error("too many cells: " + std::string(line));
    cells.resize(headings->size());
    rows.emplace_back(headings, std::move(cells));
  }
  return rows;
}

}  // namespace

std::string_view Row::operator[](std::string_view heading) const {
  const auto found = std::find(headings_->begin(), headings_->end(), heading);
  if (found == headings_->end()) throw std::logic_error("no such column: " + std::string(heading));
  return cells_[static_cast<std::size_t>(found - headings_->begin())];
}

std::vector<Row> read_table(std::string_view name) {
  const auto file_name = std::string(name) + ".table";
  for (const auto& file : embedded_files()) {
    if (file.name == file_name) return parse_rows(file.text);
  }
  throw std::logic_error("no such table: " + file_name);
}

}  // namespace nvcc_guard::base
