#define FMT_HEADER_ONLY
#include "nvcc_guard/base/format.hpp"

#include <fmt/format.h>

namespace nvcc_guard::base {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

}  // namespace nvcc_guard::base
