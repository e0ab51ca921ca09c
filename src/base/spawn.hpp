#pragma once

#include <vector>

#include "nvcc_guard/base/process.hpp"

namespace nvcc_guard::base {

enum class Lifetime { Ours, Detached };

std::string resolve_program(const Command& command);
// Ends in a null pointer, as exec wants.
std::vector<const char*> to_pointers(const Strings& strings);
// Returns the id of a child that the caller must wait for.
int spawn(const Command& command, Lifetime lifetime);

}  // namespace nvcc_guard::base
