// Another host compiler, where the build's is not installed or is too new for the toolkit.
#include "nvcc_guard/base/compiler_names.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/repair/hook.hpp"
#include "nvcc_guard/toolkit/host_versions.hpp"

namespace nvcc_guard::repairs {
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

// Returns the places where it was looked for.
Strings drop_missing_compiler(const repair::Use& use, targets::Decision& decision) {
  const auto& environment = *use.context.environment;
  const auto given =
      base::replace_all(decision.invocation.last("compiler-bindir").value_or(""), "\"", "");
  if (given.empty() || base::status(given) || environment.find_program(given) ||
      !is_native_name(given))
    return {};
  remove_choice(decision);
  decision.findings.push_back(use.repair.note(
      base::format("the host compiler {} is not installed; using the default", given)));
  Strings places{given};
  for (const auto& folder : environment.search_path())
    places.push_back(base::join_path(folder, given));
  return places;
}

class HostCompiler : public repair::Hook {
  void match(const repair::Match& match) const override {
    if (!match.review.known.of(*match.rule.repair).empty()) return;
    const auto& environment = *match.context().environment;
    const auto refused = environment.find_program(match.context().arguments.front()).value_or("");
    for (const auto& limit : toolkit::host_limits(match.diagnostic.message)) {
      const auto processor = toolkit::identify_compiler(refused, environment).processor;
      if (const auto best = toolkit::best_compiler(limit, processor, environment))
        return match.review.add({&match.rule, refused, *best});
    }
  }

  Strings edit_command(const repair::Use& use, targets::Decision& decision) const override {
    auto consulted = drop_missing_compiler(use, decision);
    for (const auto* fix : use.fixes) {
      remove_choice(decision);
      decision.invocation.arguments.push_back(cmdline::make_option("compiler-bindir", fix->value));
      decision.findings.push_back(use.repair.note(
          base::format("the host compiler {} is too new for CUDA {}; using {}", fix->subject,
                       use.context.toolkit.version.text(), fix->value)));
      consulted.push_back(fix->subject);
    }
    return consulted;
  }
};

}  // namespace

const repair::Hook& host_compiler_hook() {
  static const HostCompiler kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
