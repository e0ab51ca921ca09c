// Something that the user should know about a compile: a rewrite, a loss, or a refusal.
#pragma once

#include <string>
#include <vector>

#include "nvcc_guard/base/codec.hpp"

namespace nvcc_guard::policy {

enum class Severity { Note, Warning, Error };

std::string_view name_of(Severity severity);

// A line of the program's own that a repair acts on.
struct Place {
  std::string file;
  std::int64_t line = 0;
  std::string old_spelling;
  std::string modern_spelling;

  auto operator<=>(const Place&) const = default;
  NVCC_GUARD_FIELDS(file, line, old_spelling, modern_spelling)
};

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
  // The name that the message is about, if any.
  std::string subject{};
  std::vector<Place> places{};

  bool operator==(const Finding&) const = default;
  NVCC_GUARD_FIELDS(severity, id, message, loss, source, subject, places)
};

// The id of the note that says which repairs were tried in vain.
constexpr std::string_view kRepairFailed = "repair-failed";

using Findings = std::vector<Finding>;

// The message without its last clause, where that only says how to switch the repair off.
std::string short_message(const Finding& finding);

bool has_error(const Findings& findings);
void make_losses_errors(Findings& findings);

}  // namespace nvcc_guard::policy
