#include "assembler.hpp"

#include "nvcc_guard/base/process.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/cache/layout.hpp"
#include "nvcc_guard/toolkit/locate.hpp"
#include "nvcc_guard/toolkit/toolkit.hpp"

namespace nvcc_guard::nvrtc {

std::optional<toolkit::Toolkit> installed_toolkit_for(arch::Version nvrtc,
                                                      const config::Settings& settings,
                                                      const base::Environment& environment) {
  auto candidates = toolkit::installed(environment);
  if (!settings.nvcc.empty())
    candidates.insert(candidates.begin(), toolkit::locate({"", settings.nvcc}, {}, environment));
  for (const auto& nvcc : candidates) {
    const auto toolkit = toolkit::recall(nvcc, environment, cache::Layout{settings.dir}.probes());
    if (toolkit && toolkit->version.major == nvrtc.major && toolkit->version >= nvrtc)
      return *toolkit;
  }
  return std::nullopt;
}

std::optional<Assembler> Assembler::find(arch::Version nvrtc, const config::Settings& settings,
                                         const base::Environment& environment) {
  const auto toolkit = installed_toolkit_for(nvrtc, settings, environment);
  if (!toolkit) return std::nullopt;
  return Assembler(toolkit->program("ptxas"), environment);
}

std::optional<Assembler::Cubin> Assembler::assemble(std::string_view ptx, arch::Arch target,
                                                    Strings options) const {
  const base::TemporaryFolder folder(base::temporary_folder(environment_));
  const auto input = base::join_path(folder.path(), "code.ptx");
  const auto output = base::join_path(folder.path(), "code.cubin");
  // It warns about each instruction without a mask.
  std::erase_if(options,
                [](const auto& word) { return word == "-Werror" || word == "--warning-as-error"; });
  options.insert(options.begin(),
                 {program_, "-v", "-arch=sm_" + target.text(), input, "-o", output});
  if (!base::write_file(input, ptx)) return std::nullopt;
  auto answer = base::run_and_capture({options, environment_});
  // The status is lost in a program that ignores SIGCHLD, and a ptxas that fails writes nothing.
  auto bytes = answer.status.signal == 0 ? base::read_file(output) : std::nullopt;
  if (!bytes || bytes->empty()) return std::nullopt;
  return Cubin{std::move(*bytes), std::move(answer.errors)};
}

}  // namespace nvcc_guard::nvrtc
