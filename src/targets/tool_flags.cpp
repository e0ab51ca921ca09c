#include "tool_flags.hpp"

#include "nvcc_guard/base/format.hpp"

namespace nvcc_guard::targets {
namespace {

bool is_arch_flag(std::string_view word) {
  return word == "-arch" || word == "--arch" || word == "--gpu-name";
}

// Removes unsupported targets, with their flags, and returns their names.
Strings remove_targets(Strings& words, const toolkit::Toolkit& toolkit) {
  Strings removed;
  Strings kept;
  for (const auto& word : words) {
    const auto equals = word.find('=');
    const bool joined = is_arch_flag(word.substr(0, equals)) && equals != std::string::npos;
    const bool apart = !kept.empty() && is_arch_flag(kept.back());
    const auto target = arch::Target::parse(joined ? word.substr(equals + 1) : word);
    if ((joined || apart) && target && arch::is_plausible(target->arch) &&
        !toolkit.supports(target->arch)) {
      if (!joined) kept.pop_back();
      removed.push_back(target->text());
    } else {
      kept.push_back(word);
    }
  }
  words = kept;
  return removed;
}

}  // namespace

void drop_unsupported_tool_targets(Decision& decision, const toolkit::Toolkit& toolkit) {
  std::vector<cmdline::Argument> arguments;
  for (const auto& argument : decision.invocation.arguments) {
    const bool for_tool = argument.name == "ptxas-options" || argument.name == "nvlink-options";
    auto words = for_tool ? base::split(argument.value, ", \"") : Strings{};
    const auto removed = remove_targets(words, toolkit);
    if (removed.empty()) {
      arguments.push_back(argument);
      continue;
    }
    if (!words.empty()) {
      arguments.push_back(cmdline::make_option(argument.name, base::join(words, ",")));
      arguments.back().section = argument.section;
    }
    decision.flags_changed = true;
    decision.findings.push_back(
        {policy::Severity::Note, "tool-target-dropped",
         base::format("CUDA {} does not take {}, so it is left out of --{}", toolkit.version.text(),
                      base::join(removed, ", "), argument.name)});
  }
  decision.invocation.arguments = arguments;
}

}  // namespace nvcc_guard::targets
