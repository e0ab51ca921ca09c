#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/repair/actions.hpp"
#include "nvcc_guard/repair/report.hpp"

namespace nvcc_guard::repair {
namespace {

// As in: one (a, b, and 3 more)
std::string name_with_subjects(const Repair& repair, Strings subjects) {
  constexpr std::size_t kMost = 3;
  if (!repair.setting.empty()) return base::replace_all(repair.name, "-", " ");
  if (const auto count = subjects.size(); count > kMost) {
    subjects.resize(kMost);
    subjects.push_back(base::format("and {} more", count - kMost));
  }
  return subjects.empty() ? repair.name
                          : base::format("{} ({})", repair.name, base::join(subjects, ", "));
}

}  // namespace

policy::Findings describe(const RepairSet& repairs, const RepairContext& context) {
  policy::Findings findings;
  for (const auto& use : uses_of(repairs, context)) {
    if (const auto own = hook_of(use.repair).describe(use)) {
      base::append(findings, *own);
      continue;
    }
    for (const auto* fix : use.fixes) {
      const auto& rule = *fix->rule;
      const auto& action = rule.action;
      // Of two dialects, only the higher is used.
      if (rule.message.empty() ||
          (!action.dialect.empty() && action.dialect != dialect_of(repairs)))
        continue;
      const auto subject = base::contains(rule.message, "{subject}")
                               ? fix->subject
                               : action.include + action.dialect;
      base::add_unique(findings,
                       use.repair.note(message_for(rule, fix->subject, fix->value), subject));
    }
  }
  return findings;
}

policy::Findings describe_failure(const RepairSet& repairs, const diag::Diagnostics& errors) {
  std::vector<const Repair*> tried;
  std::map<const Repair*, Strings> subjects;
  for (const auto& fix : repairs.fixes) {
    // What a setting or the targets ask for is no answer to an error.
    const auto from_start = [&](const Fix* one) { return one->round == 0; };
    if (base::any_of(repairs.of(fix.repair()), from_start)) continue;
    base::add_unique(tried, &fix.repair());
    if (!fix.subject.empty()) base::add_unique(subjects[&fix.repair()], fix.subject);
  }
  if (tried.empty()) return {};
  Strings names;
  policy::Findings findings;
  for (const auto* repair : tried) {
    names.push_back(name_with_subjects(*repair, subjects[repair]));
    if (repair->if_link_fails && diag::has_kind(errors, diag::Kind::UndefinedSymbol))
      findings.push_back(*repair->if_link_fails);
  }
  findings.insert(findings.begin(),
                  {policy::Severity::Note, std::string(policy::kRepairFailed),
                   base::format("tried {}, and the errors above remain", base::join(names, ", "))});
  return findings;
}

}  // namespace nvcc_guard::repair
