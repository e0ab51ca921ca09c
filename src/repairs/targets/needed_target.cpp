// A fix's value is the capability that the code needs.
#include "nvcc_guard/arch/catalogue.hpp"
#include "nvcc_guard/cmdline/targets.hpp"
#include "nvcc_guard/repair/hook.hpp"
#include "nvcc_guard/repair/report.hpp"

namespace nvcc_guard::repairs {
namespace {

bool may_raise_to(arch::Capability needed, const repair::RepairContext& context) {
  const auto& decision = *context.decision;
  const auto& gpus = context.machine->gpus;
  const auto is_lower = [&](const arch::Image& image) { return image.source.capability < needed; };
  // Without a GPU to go by, the targets that the build names are all that we know of its users'.
  return base::any_of(decision.images, is_lower) && context.toolkit.supports({needed}) &&
         (gpus.empty() ? decision.by_default
                       : !base::any_of(gpus, [&](auto gpu) { return gpu < needed; }));
}

// Before CUDA 12.2, nvcc quotes no source line, and bfloat16 has its arithmetic only from 8.0 on.
arch::Capability needed_by(const repair::CompileFailure& failure, repair::Review& review) {
  constexpr arch::Capability kBfloat = 80;
  auto diagnostics = failure.diagnostics;
  arch::Capability needed = 0;
  for (auto& one : diagnostics) {
    if (one.kind != diag::Kind::Undeclared ||
        review.context.toolkit.version >= arch::Version{12, 2})
      continue;
    const auto& source = review.sources.source(failure.pipeline);
    for (const auto at : source.program().on_line(one.file, one.line))
      one.excerpt.append(" ").append(source.program()[at]);
    if (one.subject.starts_with("__h") && source.toolkit_has("__nv_bfloat16") &&
        source.program_has("bfloat16"))
      needed = kBfloat;
  }
  return std::max(needed, repair::capability_needed(diagnostics, review.context.toolkit.version));
}

arch::Arch highest_of(const repair::Use& use) {
  arch::Arch needed;
  for (const auto* fix : use.fixes)
    needed = std::max(needed, arch::Arch::parse(fix->value).value());
  return needed;
}

class NeededTarget : public repair::Hook {
  void give_way(const repair::Repair& repair, const repair::CompileFailure& failure,
                repair::Review& review) const override {
    const auto& context = review.context;
    if (!context.may_change_targets(repair)) return;
    if (const auto needed = needed_by(failure, review); may_raise_to(needed, context))
      review.add({&repair.rules.front(), arch::dotted(needed), std::to_string(needed)});
  }

  Strings edit_command(const repair::Use& use, targets::Decision& decision) const override {
    const auto request =
        use.fixes.empty() ? std::nullopt : cmdline::requested_targets(decision.invocation);
    if (!request) return {};
    const auto needed = highest_of(use);
    auto images = request->images;
    std::erase_if(images, [&](const arch::Image& one) { return one.source < needed; });
    const auto& gpus = use.context.machine->gpus;
    const auto phase = decision.invocation.phase();
    if (phase == cmdline::Phase::Cubin && images.empty()) {
      // Machine code alone must be the GPU's own.
      const arch::Arch own{gpus.empty() ? needed.capability : gpus.front()};
      images.push_back({{arch::Code::Sass, own}, own});
    } else if (images.empty() ||
               base::any_of(gpus, [&](auto gpu) { return !arch::covers(images, gpu); })) {
      base::append(images, cmdline::images_of_arch_option({arch::Code::Sass, needed}));
    }
    cmdline::set_targets(decision.invocation, images);
    decision.flags_changed = true;
    return {};
  }

  std::optional<policy::Findings> describe(const repair::Use& use) const override {
    auto finding = use.repair.note(base::replace_all(use.repair.rules.front().message, "{subject}",
                                                     arch::dotted(highest_of(use).capability)));
    finding.severity = policy::Severity::Warning;
    finding.loss = true;
    return policy::Findings{finding};
  }
};

}  // namespace

const repair::Hook& needed_target_hook() {
  static const NeededTarget kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
