// The files of db/, embedded at build time.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace nvcc_guard::base {

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

// Sorted by name, which is relative to db/.
std::span<const EmbeddedFile> embedded_files();

class Row {
 public:
  using Cells = std::vector<std::string_view>;

  Row(std::shared_ptr<const Cells> headings, Cells cells)
      : headings_(std::move(headings)), cells_(std::move(cells)) {}

  // The cell under that heading. Throws std::logic_error if the table has none.
  std::string_view operator[](std::string_view heading) const;
  const Cells& headings() const { return *headings_; }

 private:
  std::shared_ptr<const Cells> headings_;
  Cells cells_;
};

// The rows of db/<name>.table, without its comments and its heading.
std::vector<Row> read_table(std::string_view name);

}  // namespace nvcc_guard::base
