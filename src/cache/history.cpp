#include "nvcc_guard/cache/history.hpp"

#include "nvcc_guard/arch/catalogue.hpp"

namespace nvcc_guard::cache {

Coverage Coverage::of(arch::Version toolkit, const arch::Images& images,
                      std::vector<arch::Capability> lost) {
  Coverage coverage{toolkit, {}, std::move(lost)};
  for (const auto& image : images) base::add_unique(coverage.targets, image.target.text());
  return coverage;
}

std::optional<arch::Code> Coverage::code_for(arch::Capability gpu) const {
  std::optional<arch::Code> best;
  for (const auto& name : targets) {
    const auto target = arch::Target::parse(name);
    if (target && arch::runs_on(*target, gpu) && (!best || target->code < *best))
      best = target->code;
  }
  return best;
}

std::vector<arch::Capability> Coverage::gpus() const {
  std::vector<arch::Capability> covered;
  for (const auto& entry : arch::catalogue()) {
    if (code_for(entry.capability)) covered.push_back(entry.capability);
  }
  return covered;
}

}  // namespace nvcc_guard::cache
