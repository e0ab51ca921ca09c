// The repairs that have a name (db/repairs.table), by which they are announced and switched off.
#pragma once

#include <string>
#include <string_view>

#include "nvcc_guard/base/strings.hpp"
#include "nvcc_guard/policy/finding.hpp"

namespace nvcc_guard::policy {

Strings repair_names();

// `subject` fills the gap in the repair's message, if it has one.
Finding repair_used(std::string_view name, std::string_view subject = "");

}  // namespace nvcc_guard::policy
