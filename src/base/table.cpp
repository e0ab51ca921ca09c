#include "nvcc_guard/base/table.hpp"

#include <stdexcept>

#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::base {
namespace {

Row split_cells(std::string_view line, std::size_t columns) {
  Row cells;
  cells.reserve(columns);
  for (auto bar = line.find('|'); bar != std::string_view::npos; bar = line.find('|')) {
    cells.push_back(trim(line.substr(0, bar)));
    line.remove_prefix(bar + 1);
  }
  cells.push_back(trim(line));
  return cells;
}

std::vector<Row> parse_rows(std::string_view text) {
  std::vector<Row> rows;
  std::size_t columns = 0;
  while (!text.empty()) {
    const auto line = trim(take_line(text));
    if (line.empty() || line.starts_with('#')) continue;
    auto cells = split_cells(line, columns);
    if (columns == 0) {
      columns = cells.size();
      continue;
    }
    if (cells.size() > columns) throw std::logic_error("too many cells: " + std::string(line));
    cells.resize(columns);
    rows.push_back(std::move(cells));
  }
  return rows;
}

}  // namespace

std::vector<Row> read_table(std::string_view name) {
  const auto file_name = std::string(name) + ".table";
  for (const auto& file : embedded_files()) {
    if (file.name == file_name) return parse_rows(file.text);
  }
  throw std::logic_error("no such table: " + file_name);
}

}  // namespace nvcc_guard::base
