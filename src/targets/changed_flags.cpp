#include "changed_flags.hpp"

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/table.hpp"
#include "nvcc_guard/policy/repair_names.hpp"

namespace nvcc_guard::targets {
namespace {

struct Rule {
  std::string_view tool;
  std::string_view repair;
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

class FlagMender {
 public:
  FlagMender(Decision& decision, const toolkit::Toolkit& toolkit, const policy::Settings& settings)
      : decision_(decision), toolkit_(toolkit) {
    for (const auto& row : base::read_table("changed_flags")) {
      Rule rule{row[0], row[1], !row[3].empty(), row[4], base::split(row[5], " ")};
      const bool refused = row[2].empty()
                               ? base::has(toolkit.unknown_flags,
                                           base::format("{} {}", rule.tool, rule.spellings.front()))
                               : toolkit.version >= *arch::Version::parse(row[2]);
      if (refused && settings.allows(rule.repair)) rules_.push_back(std::move(rule));
    }
  }

  void run() {
    const auto given = std::exchange(decision_.invocation.arguments, {});
    for (auto argument = given.begin(); argument != given.end(); ++argument) {
      const bool known = !argument->name.empty();
      auto flag = known ? Flag{"--" + argument->name, argument->value} : Flag::of(argument->value);
      const auto* rule = argument->is_input() ? nullptr : rule_for("nvcc", flag);
      if (rule == nullptr) {
        mend_tool_flags(*argument);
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
  const Rule* rule_for(std::string_view tool, const Flag& flag) const {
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

  void mend_tool_flags(const cmdline::Argument& argument) {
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

  void report(const Rule& rule, const std::string& flag) {
    decision_.flags_changed = true;
    const auto outcome = rule.becomes.empty()
                             ? std::string("it is left out, which changes no result")
                             : base::format("it becomes {}", rule.becomes);
    base::add_unique(
        decision_.findings,
        policy::repair_used(rule.repair,
                            base::format("the {} of CUDA {} does not take {}, so {}", rule.tool,
                                         toolkit_.version.text(), flag, outcome)));
  }

  Decision& decision_;
  const toolkit::Toolkit& toolkit_;
  std::vector<Rule> rules_;
};

}  // namespace

void mend_changed_flags(Decision& decision, const toolkit::Toolkit& toolkit,
                        const policy::Settings& settings) {
  FlagMender(decision, toolkit, settings).run();
}

}  // namespace nvcc_guard::targets
