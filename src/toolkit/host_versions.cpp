#include "nvcc_guard/toolkit/host_versions.hpp"

#include "nvcc_guard/base/compiler_names.hpp"
#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/process.hpp"

namespace nvcc_guard::toolkit {
namespace {

struct Wording {
  // The toolkit's words before the version.
  std::string_view text;
  std::string_view program;
  int below = 0;
};

constexpr std::array<Wording, 2> kWordings{{
    {"gcc versions later than ", "g++", 0},
    {"clang version must be less than ", "clang++", 1},
}};

std::int64_t leading_number(std::string_view text) {
  return base::to_integer(text.substr(0, text.find_first_not_of("0123456789"))).value_or(0);
}

}  // namespace

std::vector<HostLimit> host_limits(std::string_view text) {
  std::vector<HostLimit> limits;
  for (const auto& wording : kWordings) {
    const auto at = text.find(wording.text);
    if (at == kNotFound) continue;
    limits.push_back({std::string(wording.program),
                      leading_number(text.substr(at + wording.text.size())) - wording.below});
  }
  return limits;
}

InstalledCompiler identify_compiler(const std::string& path, const base::Environment& environment) {
  const auto answer = [&](const char* question) -> std::string {
    try {
      return base::run_and_capture({{path, question}, environment}).output;
    } catch (const base::Error&) {
      return "";
    }
  };
  const auto triple = answer("-dumpmachine");
  return {path, leading_number(answer("-dumpversion")), triple.substr(0, triple.find('-'))};
}

std::vector<InstalledCompiler> installed_compilers(std::string_view program,
                                                   const base::Environment& environment) {
  std::vector<InstalledCompiler> found;
  Strings identities;
  for (const auto& folder : environment.search_path()) {
    for (const auto& name : base::list_folder(folder)) {
      const auto stem = base::without_version(name);
      const auto path = base::join_path(folder, name);
      // MinGW's builds for the same processor, and another system.
      if ((stem != program && !stem.ends_with('-' + std::string(program))) ||
          base::contains(name, "mingw") || !base::is_program(path))
        continue;
      const auto identity = base::real_path(path).value_or(path);
      if (base::has(identities, identity)) continue;
      identities.push_back(identity);
      found.push_back(identify_compiler(path, environment));
    }
  }
  return found;
}

std::optional<std::string> best_compiler(const HostLimit& limit, const std::string& processor,
                                         const base::Environment& environment) {
  InstalledCompiler best;
  for (const auto& one : installed_compilers(limit.program, environment)) {
    if (one.version <= limit.newest && one.version > best.version && one.processor == processor)
      best = one;
  }
  return best.path.empty() ? std::nullopt : std::optional(best.path);
}

}  // namespace nvcc_guard::toolkit
