// A repair can include a header only ahead of the source. That header must still see the macros
// with which the source configures it, and the source's first lines must not.
#pragma once

#include "nvcc_guard/repair/context.hpp"

namespace nvcc_guard::repair {

bool includes_headers_early(const Fix& fix);

// The macros of db/configuration_macros.table that the program defines before it includes the
// toolkit's headers, as -D options.
Strings early_macros(std::string text_with_macros, const RepairContext& context);

}  // namespace nvcc_guard::repair
