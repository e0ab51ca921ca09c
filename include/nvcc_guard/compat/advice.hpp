// What to tell the user about a failure that cannot be repaired (db/advice.table).
#pragma once

#include <string_view>

#include "nvcc_guard/arch/arch.hpp"
#include "nvcc_guard/policy/finding.hpp"

namespace nvcc_guard::compat {

policy::Findings advice_for(std::string_view diagnostics, const arch::Images& images = {});

}  // namespace nvcc_guard::compat
