#include "nvcc_guard/compat/advice.hpp"

#include "nvcc_guard/base/table.hpp"
#include "nvcc_guard/compat/diagnostics.hpp"

namespace nvcc_guard::compat {

policy::Findings advice_for(std::string_view diagnostics) {
  const Diagnostics said(diagnostics);
  policy::Findings findings;
  for (const auto& row : base::read_table("advice")) {
    if (said.has_line_with(row[1], row[2]))
      base::add_unique(findings,
                       {policy::Severity::Error, std::string(row[0]), std::string(row[3])});
  }
  return findings;
}

}  // namespace nvcc_guard::compat
