#pragma once

#include "nvcc_guard/repair/registry.hpp"

namespace nvcc_guard::repairs {

// Every record of db/repairs, with its hook. It is read when first asked for, which a cache hit
// never does.
const repair::Registry& registry();

}  // namespace nvcc_guard::repairs
