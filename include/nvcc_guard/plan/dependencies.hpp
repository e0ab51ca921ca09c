// Dependency files: the ones that nvcc writes, and the ones that a host compiler writes for us.
#pragma once

#include <string>
#include <vector>

#include "nvcc_guard/cmdline/invocation.hpp"
#include "nvcc_guard/plan/preprocessed.hpp"

namespace nvcc_guard::plan {

// The rule that nvcc writes for -M, -MM, -MD and -MMD, byte for byte.
class DependencyRule {
 public:
  DependencyRule(const cmdline::Invocation& invocation, const std::string& source);

  // Files under `left_out` are not listed.
  void add(const std::vector<Region>& regions, std::string_view left_out);
  std::string text() const;

 private:
  std::string target_;
  bool system_headers_;
  bool phony_targets_;
  Strings files_;
};

// The prerequisites in the output of `gcc -MD -MT x`.
Strings parse_prerequisites(std::string_view rule);

}  // namespace nvcc_guard::plan
