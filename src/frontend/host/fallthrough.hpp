#pragma once

#include "nvcc_guard/rewrite/source.hpp"

namespace nvcc_guard::host {

// gcc takes a comment before a label as leave to fall through, and preprocessing has removed it.
std::string with_fallthrough_comments(const rewrite::Source& source);

}  // namespace nvcc_guard::host
