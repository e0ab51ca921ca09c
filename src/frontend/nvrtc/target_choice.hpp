// The target policy, for a compiler that builds one target at a time.
#pragma once

#include "nvcc_guard/targets/decide.hpp"
#include "options.hpp"
#include "program.hpp"

namespace nvcc_guard::nvrtc {

struct TargetChoice {
  // Not set where the target is malformed, or cannot be had.
  std::optional<arch::Image> image;
  bool changed = false;
  // The program will ask for a cubin, even if the image is PTX.
  bool wants_cubin = false;
  policy::Findings findings{};
};

TargetChoice choose_target(const Options& options, const toolkit::Toolkit& nvrtc, bool gives_cubins,
                           const toolkit::Machine& machine, const policy::Settings& settings);

bool runs_here(const arch::Target& target, const toolkit::Machine& machine);

// Why code for this image will load on none of the machine's GPUs.
std::optional<policy::Finding> why_it_will_not_load(const arch::Image& image, arch::Version nvrtc,
                                                    const toolkit::Machine& machine);

}  // namespace nvcc_guard::nvrtc
