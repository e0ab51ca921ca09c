#pragma once

#include "nvcc_guard/plan/plan.hpp"

namespace nvcc_guard::exec {

// A user's -Xptxas and its kin can name any file, to read or to write. One that is written is
// newer than the compile, which keeps the result out of the cache.
Strings files_named_by(const plan::Step& step, const std::string& scratch);

}  // namespace nvcc_guard::exec
