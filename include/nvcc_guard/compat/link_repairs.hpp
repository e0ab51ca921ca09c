// Repairs of a link line, chosen from the linker's errors.
#pragma once

#include "nvcc_guard/targets/decide.hpp"

namespace nvcc_guard::compat {

// Whether a word names a library of db/dead_libraries.table, by -l or as a file.
bool names_dead_library(std::string_view word);

// Changes the host compiler's arguments, and says how. Nothing means that no repair is left.
policy::Findings mend_link(Strings& arguments, std::string_view diagnostics,
                           const toolkit::Toolkit& toolkit, const policy::Settings& settings);

// For a link that still fails once libraries have been left out.
policy::Finding dead_library_needed();

}  // namespace nvcc_guard::compat
