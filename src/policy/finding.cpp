#include "nvcc_guard/policy/finding.hpp"

#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::policy {

std::string_view name_of(Severity severity) {
  if (severity == Severity::Note) return "note";
  return severity == Severity::Warning ? "warning" : "error";
}

std::string short_message(const Finding& finding) {
  return finding.message.substr(0, finding.message.rfind("; NVCC_GUARD_"));
}

bool has_error(const Findings& findings) {
  return base::any_of(findings, [](const Finding& one) { return one.severity == Severity::Error; });
}

void make_losses_errors(Findings& findings) {
  for (auto& finding : findings) {
    if (!finding.loss || finding.severity == Severity::Error) continue;
    finding.severity = Severity::Error;
    finding.message += " (an error because strict is set)";
  }
}

}  // namespace nvcc_guard::policy
