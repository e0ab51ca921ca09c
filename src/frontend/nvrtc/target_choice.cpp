#include "target_choice.hpp"

#include "nvcc_guard/base/format.hpp"

namespace nvcc_guard::nvrtc {

TargetChoice choose_target(const Options& options, const toolkit::Toolkit& nvrtc, bool gives_cubins,
                           const toolkit::Machine& machine, const policy::Settings& settings) {
  const auto asked = options.target.empty()
                         ? arch::Target{arch::Code::Ptx, nvrtc.default_architecture}
                         : arch::Target::parse(options.target);
  if (!asked || asked->code == arch::Code::Lto) return {};
  const auto decide = [&](arch::Code code) {
    const auto* phase = code == arch::Code::Sass ? "-cubin" : "-ptx";
    const auto invocation =
        cmdline::parse({{phase, "-arch=" + arch::Target{code, asked->arch}.text(), "a.cu"}}, {});
    return targets::decide(*invocation, nvrtc, machine, settings);
  };
  const bool real = asked->code == arch::Code::Sass;
  auto decision = decide(real && gives_cubins ? arch::Code::Sass : arch::Code::Ptx);
  // No cubin of this NVRTC's runs on a GPU that came after it.
  if (asked->arch.capability > nvrtc.desktop().back() &&
      !arch::covers(decision.images, asked->arch.capability))
    decision = decide(arch::Code::Ptx);
  TargetChoice choice{{},
                      decision.targets_changed || (real && !gives_cubins),
                      real && gives_cubins && !options.gives_ir,
                      decision.findings};
  if (!decision.images.empty() && !policy::has_error(decision.findings))
    choice.image = decision.images.front();
  if (choice.changed && choice.findings.empty()) {
    choice.findings.push_back(
        {policy::Severity::Note, "targets-rewritten",
         base::format("CUDA {} does not take {} at run time; building for {}", nvrtc.version.text(),
                      asked->text(), arch::names(decision.images))});
  }
  return choice;
}

bool runs_here(const arch::Target& target, const toolkit::Machine& machine) {
  return base::any_of(machine.gpus,
                      [&](arch::Capability gpu) { return arch::runs_on(target, gpu); });
}

std::optional<policy::Finding> why_it_will_not_load(const arch::Image& image, arch::Version nvrtc,
                                                    const toolkit::Machine& machine) {
  const bool as_cubin = image.target.code == arch::Code::Sass;
  if (!machine.gpus.empty() && !runs_here(image.target, machine)) {
    // Nothing is lost to a program that takes the PTX of a real target.
    const bool ptx_runs = runs_here({arch::Code::Ptx, image.source}, machine);
    return policy::Finding{
        policy::Severity::Warning, "gpu-not-covered",
        base::format("NVRTC's {} for {} will not load on this machine's {} GPU{}; the program has "
                     "to ask for that capability, of an NVRTC that has it",
                     ptx_runs ? "cubin" : "code", image.target.text(), arch::dotted(machine.gpus),
                     ptx_runs ? ", though its PTX will" : ""),
        !ptx_runs};
  }
  const auto& driver = machine.driver;
  if (!driver || (as_cubin ? driver->major >= nvrtc.major : *driver >= nvrtc)) return std::nullopt;
  return policy::Finding{policy::Severity::Warning, "ptx-too-new",
                         base::format("this machine's driver (CUDA {0}) cannot load the {1} of "
                                      "NVRTC {2}; update the driver, or use NVRTC {0}",
                                      driver->text(), as_cubin ? "cubins" : "PTX", nvrtc.text()),
                         true};
}

}  // namespace nvcc_guard::nvrtc
