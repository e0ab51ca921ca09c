// Launch bounds that a real target cannot hold. They are edited in the PTX that goes to ptxas,
// since one virtual target can feed real ones with different limits.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "nvcc_guard/arch/catalogue.hpp"

namespace nvcc_guard::rewrite {

struct Span {
  std::size_t start = 0;
  std::size_t size = 0;
};

struct ExcessBound {
  std::string kernel;
  // The blocks per multiprocessor to ask for instead. 0 drops the request, as ptxas would.
  int blocks = 0;
  bool calls_functions = false;
  // Where .minnctapersm is, and .maxntid if not even one block fits.
  Span blocks_directive{};
  Span threads_directive{};
};

std::vector<ExcessBound> find_excess_bounds(std::string_view ptx, arch::Limits limits);
std::string with_bounds(std::string_view ptx, const std::vector<ExcessBound>& bounds);

}  // namespace nvcc_guard::rewrite
