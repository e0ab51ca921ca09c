// The host compilers on PATH, and the newest that a toolkit takes.
#pragma once

#include "nvcc_guard/base/environment.hpp"
#include "nvcc_guard/base/platform.hpp"

namespace nvcc_guard::toolkit {

#ifdef _WIN32
constexpr std::string_view kDefaultHostCompiler = "cl";
#else
constexpr std::string_view kDefaultHostCompiler = base::kIsWindows ? "cl" : "gcc";
#endif

struct HostLimit {
  // g++ or clang++.
  std::string program;
  std::int64_t newest = 0;
};

// From the toolkit's host_config.h, or from the error that it gives.
std::vector<HostLimit> host_limits(std::string_view text);

struct InstalledCompiler {
  std::string path;
  // The major one.
  std::int64_t version = 0;
  std::string processor;
};

InstalledCompiler identify_compiler(const std::string& path, const base::Environment& environment);
// As in g++, g++-12 and x86_64-conda-linux-gnu-g++, each once, in the order of PATH.
std::vector<InstalledCompiler> installed_compilers(std::string_view program,
                                                   const base::Environment& environment);
// The newest within the limit that builds for this processor.
std::optional<std::string> best_compiler(const HostLimit& limit, const std::string& processor,
                                         const base::Environment& environment);

}  // namespace nvcc_guard::toolkit
