// Where in a program's own files each repair acts, and what a port would write there
// (db/porting.table).
#pragma once

#include "nvcc_guard/compat/survey.hpp"
#include "nvcc_guard/policy/finding.hpp"

namespace nvcc_guard::compat {

// Reads the files of these surveys, one for each preprocessing of the source.
void add_places(policy::Findings& findings, const std::vector<Survey>& surveys);

// What to do so that the finding goes away for good. Empty where its own message says so.
std::string porting_hint(const policy::Finding& finding);

}  // namespace nvcc_guard::compat
