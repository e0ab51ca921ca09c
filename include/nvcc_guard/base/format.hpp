// fmt behind one out-of-line function: header-only fmt costs seconds per source file, and the
// shared library costs start-up time on every cache hit.
#pragma once

#include <fmt/core.h>

#include <string>

namespace nvcc_guard::base {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

template <class... Values>
std::string format(fmt::format_string<const Values&...> pattern, const Values&... values) {
  return format_arguments(static_cast<fmt::string_view>(pattern), fmt::make_format_args(values...));
}

}  // namespace nvcc_guard::base
