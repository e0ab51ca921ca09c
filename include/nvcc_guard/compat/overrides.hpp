// Old programs define functions that toolkits have since gained, such as atomicAdd for double and
// the operators of half. Making the toolkit's a template lets the program's own win, and keeps the
// toolkit's for its other headers.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "nvcc_guard/plan/preprocessed.hpp"

namespace nvcc_guard::compat {

// The functions that the front end found twice. All operators go by the one name "operator".
std::set<std::string> colliding_names(std::string_view diagnostics);

// Turns the global functions of these names in the toolkit's headers into templates.
std::string make_overridable(const std::vector<plan::Region>& regions,
                             const Strings& foreign_folders, const std::set<std::string>& names);

}  // namespace nvcc_guard::compat
