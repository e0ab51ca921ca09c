#include "images.hpp"

namespace nvcc_guard::targets {
namespace {

using arch::Arch;
using arch::Code;
using arch::Suffix;

Arch under_known_name(Arch arch, const Toolkit& toolkit) {
  const auto* entry = arch::find_entry(arch.capability);
  if (toolkit.supports(arch) || entry == nullptr || !entry->renamed) return arch;
  return toolkit.supports({*entry->renamed}) ? Arch{*entry->renamed, arch.suffix} : arch;
}

bool is_retired(Arch arch, const Toolkit& toolkit) {
  if (toolkit.supports({arch.capability})) return false;
  const auto* entry = arch::find_entry(arch.capability);
  return arch.capability < toolkit.floor() ||
         (entry != nullptr && entry->last && *entry->last < toolkit.version);
}

std::optional<Capability> highest_desktop_up_to(Capability limit, const Toolkit& toolkit) {
  std::optional<Capability> found;
  for (const auto capability : toolkit.desktop()) {
    if (capability <= limit) found = capability;
  }
  return found;
}

class Repairer {
 public:
  explicit Repairer(const Toolkit& toolkit) : toolkit_(toolkit) {}

  Images run(const Images& requested) {
    for (auto image : requested) {
      image.source = under_known_name(image.source, toolkit_);
      image.target.arch = under_known_name(image.target.arch, toolkit_);
      // A new name can put the target below its source.
      if (accepts(toolkit_, image) && image.source.capability <= image.target.arch.capability) {
        result_.push_back(image);
      } else if (!image.source.plain() || !image.target.arch.plain()) {
        replace_suffixed(image);
      } else if (toolkit_.supports(image.target.arch)) {
        result_.push_back(retargeted(image, image.target));
      } else {
        (is_retired(image.target.arch, toolkit_) ? too_old_ : too_new_).push_back(image);
      }
    }
    const bool all_too_old = result_.empty() && too_new_.empty();
    // The newest first: a GPU runs the nearest image, so that one's meaning is the one to keep.
    std::sort(too_old_.rbegin(), too_old_.rend(), [](const Image& left, const Image& right) {
      return std::tie(left.source, left.target) < std::tie(right.source, right.target);
    });
    for (const auto& image : too_new_) replace_too_new(image);
    for (const auto& image : too_old_) replace_too_old(image);
    if (all_too_old && !too_old_.empty()) add_floor();
    return result_;
  }

 private:
  // The same code for another target, from the nearest virtual target that can reach it.
  Image retargeted(const Image& image, arch::Target target) const {
    Image moved{target, image.source, image.lockstep};
    if (target.code == Code::Ptx) {
      moved.source = target.arch;
    } else if (!toolkit_.supports(image.source) || target.arch < image.source) {
      const auto limit = std::min(image.source.capability, target.arch.capability);
      moved.source = {highest_desktop_up_to(limit, toolkit_).value_or(toolkit_.floor())};
    }
    moved.lockstep = runs_in_lockstep(image);
    return moved;
  }

  void replace_suffixed(Image image) {
    const Arch specific{image.target.arch.capability, Suffix::Specific};
    const bool family =
        image.source.suffix == Suffix::Family || image.target.arch.suffix == Suffix::Family;
    if (image.source.plain() && toolkit_.supports(image.target.arch)) {
      result_.push_back(retargeted(image, image.target));
    } else if (family && toolkit_.supports(specific)) {
      // The `a` target has every feature of the `f` target, for one GPU.
      image.target.arch = specific;
      if (!image.source.plain()) image.source = specific;
      result_.push_back(retargeted(image, image.target));
    }
  }

  void replace_too_new(const Image& image) {
    const auto wanted = image.target.arch.capability;
    const Arch nearest{highest_desktop_up_to(wanted, toolkit_).value_or(toolkit_.floor())};
    arch::Target target{image.target.code, nearest};
    if (target.code == Code::Sass && !arch::runs_on(target, wanted)) target.code = Code::Ptx;
    add_unless_built(retargeted(image, target));
  }

  void replace_too_old(const Image& image) {
    for (const auto gpu : toolkit_.desktop()) {
      if (!arch::runs_on(image.target, gpu)) continue;
      add_unless_built(retargeted(image, {image.target.code, {gpu}}));
      return;
    }
  }

  void add_floor() {
    const auto is_lto = [](const Image& image) { return image.target.code == Code::Lto; };
    if (std::all_of(too_old_.begin(), too_old_.end(), is_lto)) return;
    for (const auto code : {Code::Sass, Code::Ptx}) {
      add_unless_built(retargeted(too_old_.front(), {code, {toolkit_.floor()}}));
    }
  }

  void add_unless_built(const Image& image) {
    const auto same = [&](const Image& other) { return other.target == image.target; };
    if (!base::any_of(result_, same)) result_.push_back(image);
  }

  const Toolkit& toolkit_;
  Images result_;
  Images too_old_;
  Images too_new_;
};

}  // namespace

bool accepts(const Toolkit& toolkit, const Image& image) {
  return toolkit.supports(image.source) && toolkit.supports(image.target.arch);
}

bool accepts(const Toolkit& toolkit, const Images& images) {
  return !base::any_of(images, [&](const Image& image) { return !accepts(toolkit, image); });
}

bool runs_in_lockstep(const Image& image) {
  return image.lockstep || image.source.capability < arch::kIndependentScheduling;
}

Images repair(const Images& requested, const Toolkit& toolkit) {
  return Repairer(toolkit).run(requested);
}

}  // namespace nvcc_guard::targets
