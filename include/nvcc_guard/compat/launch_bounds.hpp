// Launch bounds that a real target cannot hold. They are edited in the PTX that goes to ptxas,
// since one virtual target can feed real ones with different limits.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "nvcc_guard/arch/catalogue.hpp"

namespace nvcc_guard::compat {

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

// The bytes that each kernel spills, with its callees, from the output of `ptxas -v`.
std::map<std::string, std::int64_t> spilled_bytes(std::string_view report);
// The same output without what -v added.
std::string without_report(std::string_view report);

}  // namespace nvcc_guard::compat
