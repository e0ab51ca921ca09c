#include "nvcc_guard/policy/repair_names.hpp"

#include <stdexcept>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/table.hpp"

namespace nvcc_guard::policy {

Strings repair_names() {
  Strings names;
  for (const auto& row : base::read_table("repairs")) names.emplace_back(row[0]);
  return names;
}

Finding repair_used(std::string_view name, std::string_view subject) {
  for (const auto& row : base::read_table("repairs")) {
    if (row[0] != name) continue;
    return {Severity::Note,
            std::string(name),
            base::format("{}; NVCC_GUARD_SKIP={} turns this off",
                         base::replace_all(row[1], "{}", subject), name),
            false,
            "",
            std::string(base::contains(row[1], "{}") ? subject : "")};
  }
  throw std::logic_error("no such repair: " + std::string(name));
}

}  // namespace nvcc_guard::policy
