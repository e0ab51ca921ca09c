// An installed ptxas. NVRTC cannot be given PTX, so edited code needs one to become a cubin.
#pragma once

#include "nvcc_guard/config/settings.hpp"
#include "nvcc_guard/toolkit/toolkit.hpp"

namespace nvcc_guard::nvrtc {

// One of the same major release, and no older.
std::optional<toolkit::Toolkit> installed_toolkit_for(arch::Version nvrtc,
                                                      const config::Settings& settings,
                                                      const base::Environment& environment);

class Assembler {
 public:
  // One that knows this NVRTC's PTX, and whose cubins load wherever this NVRTC's do.
  static std::optional<Assembler> find(arch::Version nvrtc, const config::Settings& settings,
                                       const base::Environment& environment);

  struct Cubin {
    std::string bytes;
    // The output of -v.
    std::string report;
  };

  std::optional<Cubin> assemble(std::string_view ptx, arch::Arch target, Strings options) const;
  const std::string& program() const { return program_; }

 private:
  Assembler(std::string program, base::Environment environment)
      : program_(std::move(program)), environment_(std::move(environment)) {}

  std::string program_;
  base::Environment environment_;
};

}  // namespace nvcc_guard::nvrtc
