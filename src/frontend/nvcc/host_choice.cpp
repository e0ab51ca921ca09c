#include "host_choice.hpp"

#include <array>

#include "nvcc_guard/base/compiler_names.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"

#include "nvcc_guard/policy/repair_names.hpp"
#include "nvcc_guard/toolkit/host_versions.hpp"

namespace nvcc_guard::frontend {
namespace {

// A name with more than a version to it may be a cross compiler's, and the default is no equal.
bool is_native_name(std::string_view path) {
  auto name = base::without_version(base::file_name(path));
  if (name.starts_with("cuda-")) name.remove_prefix(5);
  return name.empty() || name == "bin" || base::has(base::kHostCompilers, name);
}

void remove_choice(targets::Decision& decision) {
  std::erase_if(decision.invocation.arguments, [](const cmdline::Argument& argument) {
    return argument.name == "compiler-bindir";
  });
  decision.flags_changed = true;
}

}  // namespace

Strings drop_missing_host_compiler(targets::Decision& decision,
                                   const base::Environment& environment) {
  const auto given =
      base::replace_all(decision.invocation.last("compiler-bindir").value_or(""), "\"", "");
  if (given.empty() || base::status(given) || environment.find_program(given) ||
      !is_native_name(given))
    return {};
  remove_choice(decision);
  decision.findings.push_back(policy::repair_used(
      "host-compiler",
      base::format("the host compiler {} is not installed, so the default is used", given)));
  Strings places{given};
  for (const auto& folder : environment.search_path())
    places.push_back(base::join_path(folder, given));
  return places;
}

std::optional<std::string> older_host_compiler(std::string_view diagnostics,
                                               const std::string& refused,
                                               const base::Environment& environment) {
  for (const auto& limit : toolkit::host_limits(diagnostics)) {
    const auto processor = toolkit::identify_compiler(refused, environment).processor;
    if (auto best = toolkit::best_compiler(limit, processor, environment)) return best;
  }
  return std::nullopt;
}

void use_host_compiler(targets::Decision& decision, const std::string& compiler) {
  remove_choice(decision);
  decision.invocation.arguments.push_back(cmdline::make_option("compiler-bindir", compiler));
  decision.findings.push_back(policy::repair_used(
      "host-compiler",
      base::format("the host compiler is too new for this toolkit, so {} is used", compiler)));
}

}  // namespace nvcc_guard::frontend
