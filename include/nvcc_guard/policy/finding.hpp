// Something that the user should know about a compile: a rewrite, a loss, or a refusal.
#pragma once

#include <string>
#include <vector>

#include "nvcc_guard/base/codec.hpp"

namespace nvcc_guard::policy {

enum class Severity { Note, Warning, Error };

struct Finding {
  Severity severity = Severity::Note;
  // A stable name, such as "targets-rewritten".
  std::string id;
  // What changed, why, and what the user can do. It names no source file, so that it can be
  // said once per build.
  std::string message;
  // A GPU or a meaning is lost, which `strict` makes an error.
  bool loss = false;
  // Set where the finding is about one file's code.
  std::string source{};

  bool operator==(const Finding&) const = default;
  NVCC_GUARD_FIELDS(severity, id, message, loss, source)
};

using Findings = std::vector<Finding>;

bool has_error(const Findings& findings);
void make_losses_errors(Findings& findings);

}  // namespace nvcc_guard::policy
