#include "images.hpp"

namespace nvcc_guard::targets {
namespace {

using arch::Arch;
using arch::Code;
using cmdline::Shorthand;

bool is_ptx(const Image& image) { return image.target.code == Code::Ptx; }

// The image whose source a GPU is best served from. Of equals it is the PTX, which is what the
// driver would have compiled.
const Image* best_source(Capability gpu, const Images& images) {
  const auto rank = [&](const Image& image) {
    const bool own_kind =
        !arch::is_tegra(image.source.capability) || image.source.capability == gpu;
    return std::tuple(own_kind, image.source, is_ptx(image));
  };
  const Image* best = nullptr;
  for (const auto& image : images) {
    if (!arch::runs_on({Code::Ptx, image.source}, gpu)) continue;
    // Under its old number, a renamed GPU is below targets that it could run.
    if (image.source.capability > gpu && !arch::is_tegra(image.source.capability)) continue;
    if (best == nullptr || rank(*best) < rank(image)) best = &image;
  }
  return best;
}

std::optional<Image> ptx_for(Capability gpu, Images images) {
  std::erase_if(images, [](const Image& image) { return !image.source.plain(); });
  const auto* best = best_source(gpu, images);
  if (best == nullptr) return std::nullopt;
  return Image{{Code::Ptx, best->source}, best->source, best->lockstep};
}

Images only(Images images, Code code) {
  std::erase_if(images, [&](const Image& image) { return image.target.code != code; });
  return images;
}

// LTO code is no GPU's own until the link, so the modes keep it as it is.
bool is_all_lto(const Images& images) { return only(images, Code::Lto).size() == images.size(); }

Images every_architecture(const Toolkit& toolkit, bool majors_only) {
  Images images;
  Arch last_major{toolkit.floor()};
  for (const auto& arch : toolkit.architectures) {
    const bool is_major = arch.capability % 10 == 0 || arch.capability == toolkit.floor();
    if (!arch.plain() || (majors_only && !is_major)) continue;
    images.push_back({{Code::Sass, arch}, arch});
    if (is_major) last_major = arch;
  }
  images.push_back({{Code::Ptx, last_major}, last_major});
  return images;
}

}  // namespace

Images spell_out(const cmdline::TargetRequest& request, const Toolkit& toolkit,
                 const std::vector<Capability>& gpus) {
  auto images = request.images;
  const bool native = request.shorthand == Shorthand::Native;
  if (request.empty() || (native && gpus.empty())) {
    base::append(images,
                 cmdline::images_of_arch_option({Code::Sass, toolkit.default_architecture}));
  } else if (native) {
    for (const auto gpu : gpus) images.push_back({{Code::Sass, {gpu}}, arch::virtual_of({gpu})});
  } else if (request.shorthand != Shorthand::None) {
    base::append(images, every_architecture(toolkit, request.shorthand == Shorthand::AllMajor));
  }
  return images;
}

std::optional<Image> sass_for(Capability gpu, const Images& images, const Toolkit& toolkit) {
  const auto* best = best_source(gpu, images);
  if (best == nullptr || !toolkit.supports({gpu})) return std::nullopt;
  // A suffix that the request gave this GPU stays.
  for (const auto& image : only(images, Code::Sass)) {
    if (image.target.arch.capability == gpu && image.source == best->source) return image;
  }
  const auto target = best->source.capability == gpu ? best->source : Arch{gpu};
  return Image{{Code::Sass, target}, best->source, runs_in_lockstep(*best)};
}

void add_local_sass(Images& images, const std::vector<Capability>& gpus, const Toolkit& toolkit) {
  if (is_all_lto(images)) return;
  for (const auto gpu : gpus) {
    if (arch::covers(images, gpu, Code::Sass)) continue;
    if (const auto image = sass_for(gpu, images, toolkit)) images.push_back(*image);
  }
}

Images for_local_gpus(const Images& images, const std::vector<Capability>& gpus,
                      const Toolkit& toolkit) {
  if (is_all_lto(images)) return images;
  auto result = only(images, Code::Lto);
  for (const auto gpu : gpus) {
    auto image = sass_for(gpu, images, toolkit);
    if (!image) image = ptx_for(gpu, images);
    if (image) result.push_back(*image);
  }
  return result.empty() ? images : result;
}

Images for_all_gpus(const Images& images, const Toolkit& toolkit) {
  if (is_all_lto(images)) return images;
  auto result = images;
  for (const auto gpu : toolkit.desktop()) {
    const auto built = [&](const Image& image) { return image.target.arch.capability == gpu; };
    if (base::any_of(only(images, Code::Sass), built)) continue;
    if (const auto image = sass_for(gpu, images, toolkit)) result.push_back(*image);
  }
  if (const auto ptx = ptx_for(toolkit.desktop().back(), images)) result.push_back(*ptx);
  return result;
}

Images for_listed_targets(const Images& images, const std::vector<arch::Target>& targets,
                          const Toolkit& toolkit) {
  Images result;
  for (const auto& target : targets) {
    const auto* nearest = best_source(target.arch.capability, images);
    const bool lockstep = nearest != nullptr && runs_in_lockstep(*nearest);
    result.push_back({target, arch::virtual_of(target.arch), lockstep});
  }
  return repair(result, toolkit);
}

void tidy(Images& images) {
  const auto order = [](const Image& image) {
    return std::tuple(image.target.arch.capability, image.target.code, image.target.arch.suffix);
  };
  std::stable_sort(images.begin(), images.end(), [&](const Image& left, const Image& right) {
    return order(left) < order(right);
  });
  const auto same = [](const Image& left, const Image& right) {
    return left.target == right.target;
  };
  images.erase(std::unique(images.begin(), images.end(), same), images.end());
}

}  // namespace nvcc_guard::targets
