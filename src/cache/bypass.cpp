#include "nvcc_guard/cache/bypass.hpp"

#include "nvcc_guard/base/table.hpp"

namespace nvcc_guard::cache {
namespace {

const std::vector<base::Row>& reasons() {
  static const auto kRows = base::read_table("bypass_reasons");
  return kRows;
}

}  // namespace

std::string_view name_of(Bypass reason) {
  return reasons().at(static_cast<std::size_t>(reason))["name"];
}

std::string_view meaning_of_bypass(std::string_view name) {
  for (const auto& row : reasons()) {
    if (row["name"] == name) return row["meaning"];
  }
  return {};
}

}  // namespace nvcc_guard::cache
