// Since CUDA 12.3, the names of Thrust's and CUB's types hold the file's list of targets. A
// function that takes one is thus named otherwise by a caller that is built for other targets, or
// by the host compiler. The types themselves are the same.
#include <array>
#include <map>
#include <set>

#include "link_inputs.hpp"
#include "nvcc_guard/repair/hook.hpp"

namespace nvcc_guard::repairs {
namespace {

// Each is followed by the length and the name of an inline namespace, such as
// THRUST_200802_SM_800_NS.
constexpr std::array<std::string_view, 2> kNamespaces{"6thrust", "3cub"};

// The library's version stays, since types do differ between versions.
std::string without_targets(std::string symbol) {
  for (const auto outer : kNamespaces) {
    for (auto at = symbol.find(outer); at != kNotFound; at = symbol.find(outer, at + 1)) {
      const auto digits = at + outer.size();
      const auto start = std::min(symbol.find_first_not_of("0123456789", digits), symbol.size());
      const auto size = base::to_integer(symbol.substr(digits, start - digits)).value_or(0);
      const auto inner = symbol.substr(start, static_cast<std::size_t>(size));
      if (!inner.starts_with("THRUST_") && !inner.starts_with("CUB_") && !inner.starts_with("_V_"))
        continue;
      const auto parts = base::split(inner, "_");
      if (parts.size() > 1) symbol.replace(digits, start - digits + inner.size(), parts[1]);
    }
  }
  return symbol;
}

// Each undefined symbol that has one definition but for the targets, as NAME=DEFINITION.
Strings aliases_for(Strings command) {
  std::map<std::string, std::set<std::string>> definitions;
  replace_link_inputs(command, [&](const std::string& path) -> std::optional<std::string> {
    for (const auto& line : base::split(output_of_helper({"nm", "-gP", path}).value_or(""), "\n")) {
      const auto words = base::split(line, " ");
      if (words.size() < 2 || without_targets(words[0]) == words[0]) continue;
      if (words[1] != "U" && words[1] != "w")
        definitions[without_targets(words[0])].insert(words[0]);
    }
    return std::nullopt;
  });
  Strings aliases;
  // The command may also compile the caller, so only the linker knows its names.
  command.emplace_back("-Wl,--no-demangle");
  for (const auto& error : diag::parse(result_of_helper(command).errors)) {
    if (error.kind != diag::Kind::UndefinedSymbol) continue;
    const auto& name = error.subject;
    const auto& twins = definitions[without_targets(name)];
    if (twins.size() == 1 && !twins.contains(name))
      base::add_unique(aliases, name + '=' + *twins.begin());
  }
  return aliases;
}

class ThrustTargets : public repair::Hook {
  // One look at the link serves all its errors.
  void match(const repair::Match& match) const override {
    const auto& all = match.failure.diagnostics;
    const auto first = std::find_if(all.begin(), all.end(), [&](const diag::Diagnostic& one) {
      const auto is_said = [&](const auto& words) { return diag::has_parts(one.message, words); };
      return one.kind == diag::Kind::UndefinedSymbol &&
             base::any_of(match.rule.trigger.says, is_said);
    });
    if (first == all.end() || first->excerpt != match.diagnostic.excerpt ||
        !match.review.known.of(*match.rule.repair).empty())
      return;
    const auto aliases = aliases_for(match.context().arguments);
    if (!aliases.empty()) match.review.add({&match.rule, "", base::join(aliases, "\n")});
  }

  // Before the archives, so that the linker takes the members with the definitions.
  void edit_arguments(const repair::Use& use, Strings& command) const override {
    for (const auto& alias : base::split(use.fixes.front()->value, "\n"))
      command.insert(command.begin() + 1, "-Wl,--defsym=" + alias);
  }
};

}  // namespace

const repair::Hook& thrust_targets_hook() {
  static const ThrustTargets kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
