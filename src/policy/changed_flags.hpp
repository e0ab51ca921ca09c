#pragma once

#include "nvcc_guard/policy/decide.hpp"

namespace nvcc_guard::policy {

// Drops or replaces the flags of db/changed_flags.table that this toolkit does not take.
void mend_changed_flags(Decision& decision, const toolkit::Toolkit& toolkit,
                        const Settings& settings);

}  // namespace nvcc_guard::policy
