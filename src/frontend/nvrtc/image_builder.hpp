// One image from one program: its target, its warps and its launch bounds.
//
// The source is never changed: a repair is an option, a forced include or an edit of the PTX. So
// logs keep their line numbers, and name expressions stay with the program.
#pragma once

#include "repaired_compile.hpp"
#include "target_choice.hpp"

namespace nvcc_guard::nvrtc {

struct ImageRequest {
  const Program& program;
  // With those of the repairs.
  const Options& options;
  const ProcessContext& process;
  const toolkit::Toolkit& nvrtc;
  const TargetChoice& choice;
  // An earlier attempt has shown shuffles or votes without a mask.
  bool has_old_warp_code = false;
};

Compiled build_image(const ImageRequest& request);

// Whether a compile that has succeeded has left shuffles or votes without a mask in its PTX.
bool has_maskless_ptx(const Outputs& outputs);

}  // namespace nvcc_guard::nvrtc
