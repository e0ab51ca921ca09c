#pragma once

namespace nvcc_guard::preload {

// The path of nvcc-guard, as it was when this process began. Null in nvcc-guard itself, whose
// children are left alone.
extern const char* guard;  // NOLINT(bugprone-dynamic-static-initializers): it starts as null.

}  // namespace nvcc_guard::preload
