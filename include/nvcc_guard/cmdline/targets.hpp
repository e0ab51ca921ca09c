// The GPU targets that a command asks for, in any of nvcc's spellings.
#pragma once

#include <optional>

#include "nvcc_guard/arch/arch.hpp"
#include "nvcc_guard/cmdline/invocation.hpp"

namespace nvcc_guard::cmdline {

// Values of -arch that the toolkit or the machine gives a meaning to.
enum class Shorthand { None, All, AllMajor, Native };

struct TargetRequest {
  arch::Images images;
  // The plain PTX that -arch=sm_90a brings along unasked.
  arch::Images implied;
  Shorthand shorthand = Shorthand::None;
  // compute_native or sm_native, which no nvcc takes.
  bool misspelt_native = false;
  // Values of -arch that a later one overrides. 12.0 rejects a bad one all the same.
  std::vector<arch::Target> overridden;

  bool empty() const { return images.empty() && shorthand == Shorthand::None; }
};

// Nothing if the targets are malformed: nvcc reports that better than we could.
std::optional<TargetRequest> requested_targets(const Invocation& invocation);

// What -arch=<target> stands for, less the implied PTX.
arch::Images images_of_arch_option(const arch::Target& target);

// Replace every target option.
void set_targets(Invocation& invocation, const arch::Images& images);
void set_arch_option(Invocation& invocation, std::string_view value);

}  // namespace nvcc_guard::cmdline
