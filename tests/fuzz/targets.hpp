// The parsers that read what we do not control, each as a function of arbitrary bytes.
#pragma once

#include <span>
#include <string_view>

#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::fuzz {

struct Target {
  std::string_view name;
  // Returns whether the input was well-formed. It may not crash, hang or throw.
  bool (*run)(std::string_view input);
  Strings (*seeds)();
};

std::span<const Target> targets();

}  // namespace nvcc_guard::fuzz
