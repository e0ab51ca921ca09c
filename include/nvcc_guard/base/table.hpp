// The files of db/, embedded at build time.
#pragma once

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

using Row = std::vector<std::string_view>;

// The rows of db/<name>.table, without its comments and its heading.
std::vector<Row> read_table(std::string_view name);

}  // namespace nvcc_guard::base
