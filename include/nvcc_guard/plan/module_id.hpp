// The module id keeps apart the internal symbols of different objects. The front end makes it from
// the source's path and its first external symbol, or, if there is none, its own process id.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "nvcc_guard/plan/plan.hpp"

namespace nvcc_guard::plan {

// Lets each cicc start before the step that writes the id has ended.
void make_module_id_late(Unit& unit);

// An id for this object that holds no process id. Nothing if `id` holds none either.
std::optional<std::string> stable_module_id(std::string_view id, const base::Digest& object);

// The text with the other id. Nothing if the id is part of a name, which cannot be edited.
std::optional<std::string> with_module_id(std::string_view text, const std::string& id,
                                          const std::string& other);

}  // namespace nvcc_guard::plan
