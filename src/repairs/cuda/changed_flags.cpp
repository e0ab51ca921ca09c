// Flags that this toolkit does not take, and whose loss changes no result (db/changed_flags.table).
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/repair/hook.hpp"

namespace nvcc_guard::repairs {
namespace {

struct FlagRule {
  std::string_view tool;
  // The release that removed it. Empty for a flag that is too new.
  std::string_view removed;
  bool takes_value = false;
  std::string_view becomes;
  Strings spellings;
};

// A flag as it was given, with its value if that is known to be one.
struct Flag {
  std::string name;
  std::optional<std::string> value{};

  static Flag of(const std::string& word) {
    const auto equals = word.find('=');
    if (equals == std::string::npos) return {word};
    return {word.substr(0, equals), word.substr(equals + 1)};
  }

  std::string text() const { return value ? name + '=' + *value : name; }
};

class FlagEditor {
 public:
  FlagEditor(targets::Decision& decision, const repair::Use& use) : decision_(decision), use_(use) {
    const auto& toolkit = use.context.toolkit;
    for (const auto& row : base::read_table("changed_flags")) {
      FlagRule rule{row["tool"], row["from"], !row["takes"].empty(), row["becomes"],
                    base::split(row["spellings"], " ")};
      const bool refused = rule.removed.empty()
                               ? base::has(toolkit.unknown_flags,
                                           base::format("{} {}", rule.tool, rule.spellings.front()))
                               : toolkit.version >= *arch::Version::parse(rule.removed);
      if (refused && row["repair"] == use.repair.name) rules_.push_back(std::move(rule));
    }
  }

  void run() {
    const auto given = std::exchange(decision_.invocation.arguments, {});
    for (auto argument = given.begin(); argument != given.end(); ++argument) {
      const bool known = !argument->name.empty();
      auto flag = known ? Flag{"--" + argument->name, argument->value} : Flag::of(argument->value);
      const auto* rule = argument->is_input() ? nullptr : rule_for("nvcc", flag);
      if (rule == nullptr) {
        edit_tool_flags(*argument);
        continue;
      }
      // nvcc's table does not know that the next word belongs to it.
      if (rule->takes_value && !flag.value && argument + 1 != given.end()) ++argument;
      if (const auto replacement = Flag::of(std::string(rule->becomes)); !replacement.name.empty())
        add(replacement.name.substr(2), replacement.value.value_or(""), argument->section);
      report(*rule, known && !rule->takes_value ? flag.name : flag.text());
    }
  }

 private:
  const FlagRule* rule_for(std::string_view tool, const Flag& flag) const {
    for (const auto& rule : rules_) {
      const bool listed =
          base::has(rule.spellings, flag.name) || base::has(rule.spellings, flag.text());
      if (rule.tool == tool && listed) return &rule;
    }
    return nullptr;
  }

  void add(const std::string& name, const std::string& value, cmdline::Section section) {
    decision_.invocation.arguments.push_back(cmdline::make_option(name, value));
    decision_.invocation.arguments.back().section = section;
  }

  void edit_tool_flags(const cmdline::Argument& argument) {
    const std::string_view tool = argument.name == "ptxas-options"    ? "ptxas"
                                  : argument.name == "fatbin-options" ? "fatbinary"
                                                                      : "";
    const auto words = tool.empty() ? Strings{} : base::split(argument.value, ", \"");
    Strings kept;
    for (auto word = words.begin(); word != words.end(); ++word) {
      auto flag = Flag::of(*word);
      const bool value_follows =
          !flag.value && word + 1 != words.end() && !(word + 1)->starts_with('-');
      if (value_follows) flag.value = *(word + 1);
      const auto* rule = rule_for(tool, flag);
      if (rule == nullptr) {
        kept.push_back(*word);
        continue;
      }
      report(*rule, *word);
      if (value_follows && rule->takes_value) ++word;
    }
    if (kept == words) {
      decision_.invocation.arguments.push_back(argument);
    } else if (!kept.empty()) {
      add(argument.name, base::join(kept, ","), argument.section);
    }
  }

  void report(const FlagRule& rule, const std::string& flag) {
    decision_.flags_changed = true;
    const auto cause =
        rule.removed.empty()
            ? base::format("is newer than the {} of CUDA {}", rule.tool,
                           use_.context.toolkit.version.text())
            : base::format("is not an option of {} in CUDA {} and later", rule.tool, rule.removed);
    const auto outcome = rule.becomes.empty() ? "leaving it out, which changes no result"
                                              : base::format("using {}", rule.becomes);
    base::add_unique(decision_.findings,
                     use_.repair.note(base::format("{} {}; {}", flag, cause, outcome), flag));
  }

  targets::Decision& decision_;
  const repair::Use& use_;
  std::vector<FlagRule> rules_;
};

class ChangedFlags : public repair::Hook {
  Strings edit_command(const repair::Use& use, targets::Decision& decision) const override {
    FlagEditor(decision, use).run();
    return {};
  }
};

}  // namespace

const repair::Hook& changed_flags_hook() {
  static const ChangedFlags kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
