// The steps from requested images to images that a toolkit can build.
#pragma once

#include <optional>

#include "nvcc_guard/cmdline/targets.hpp"
#include "nvcc_guard/targets/decide.hpp"

namespace nvcc_guard::targets {

using arch::Capability;
using arch::Image;
using arch::Images;
using toolkit::Toolkit;

bool accepts(const Toolkit& toolkit, const Image& image);
bool accepts(const Toolkit& toolkit, const Images& images);
bool runs_in_lockstep(const Image& image);

// Spells out all, all-major, native and the toolkit's default.
Images spell_out(const cmdline::TargetRequest& request, const Toolkit& toolkit,
                 const std::vector<Capability>& gpus);

// Keeps what the toolkit accepts, and replaces the rest as well as it can. The result is empty
// only if every image needs a suffix that the toolkit lacks.
Images repair(const Images& requested, const Toolkit& toolkit);

// SASS for a GPU, from the highest virtual target among `images` that it can run.
std::optional<Image> sass_for(Capability gpu, const Images& images, const Toolkit& toolkit);
void add_local_sass(Images& images, const std::vector<Capability>& gpus, const Toolkit& toolkit);

// The `local`, `all` and list modes. Each starts from the repaired request.
Images for_local_gpus(const Images& images, const std::vector<Capability>& gpus,
                      const Toolkit& toolkit);
Images for_all_gpus(const Images& images, const Toolkit& toolkit);
Images for_listed_targets(const Images& images, const std::vector<arch::Target>& targets,
                          const Toolkit& toolkit);

// Sorts, and leaves one image per target.
void tidy(Images& images);

}  // namespace nvcc_guard::targets
