#pragma once

#include "nvcc_guard/targets/decide.hpp"

namespace nvcc_guard::targets {

// Drops or replaces the flags of db/changed_flags.table that this toolkit does not take.
void mend_changed_flags(Decision& decision, const toolkit::Toolkit& toolkit,
                        const policy::Settings& settings);

}  // namespace nvcc_guard::targets
