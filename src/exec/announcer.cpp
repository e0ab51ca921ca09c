#include "nvcc_guard/exec/announcer.hpp"

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/log.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/base/table.hpp"

namespace nvcc_guard::exec {
namespace {

// Of the files in a run's folder.
constexpr std::string_view kFindingPrefix = "finding-";
constexpr std::string_view kExplanationPrefix = "explanation-";

policy::Findings findings_left(const std::string& folder, std::string_view prefix) {
  policy::Findings findings;
  for (const auto& name : base::list_folder(folder)) {
    if (!name.starts_with(prefix)) continue;
    if (auto finding =
            base::decode<policy::Finding>(base::read_required_file(base::join_path(folder, name))))
      findings.push_back(std::move(*finding));
  }
  return findings;
}

}  // namespace

Announcer::Announcer(const config::Settings& settings, const base::Environment& environment,
                     std::string subject, std::string output)
    : layout_{settings.dir},
      subject_(std::move(subject)),
      quiet_(settings.quiet),
      run_folder_(environment.get(kRunVariable)),
      entry_{base::current_folder(), "", std::move(output)} {
  entry_.subject = base::join_path(entry_.folder, subject_);
  entry_.time_ns = base::now_ns();
  identify_build();
  announce(settings.warnings);
}

// The `run` or the outermost build tool above us; or else our shell job or script, in this folder.
void Announcer::identify_build() {
  entry_.build = run_folder_;
  run_by_tool_ = !run_folder_.empty();
  if (run_by_tool_) return;
  const auto tools = base::read_table("build_tools");
  const auto self = base::process_info(base::own_process_id()).value_or(base::ProcessInfo{});
  std::string leader_start = self.group == self.id ? self.start_time : "";
  for (auto above = base::process_info(self.parent); above;
       above = above->parent > 1 ? base::process_info(above->parent) : std::nullopt) {
    if (above->id == self.group) leader_start = above->start_time;
    const auto is_it = [&](const base::Row& tool) { return tool["program"] == above->name; };
    if (!base::any_of(tools, is_it)) continue;
    entry_.build = base::format("{}-{}", above->id, above->start_time);
    run_by_tool_ = true;
  }
  if (!run_by_tool_)
    entry_.build = base::format("{}-{}-{}", self.group, leader_start, entry_.folder);
}

// A file marks what has been said, which works between wrappers with or without a daemon.
bool Announcer::is_news(const policy::Finding& finding) const {
  const auto name = base::Hasher().add(entry_.build).add(finding.message).finish().hex();
  const auto marker = base::join_path(layout_.announced(), name);
  if (!base::make_private_folder(layout_.announced()) || base::create_new_file(marker, subject_))
    return true;
  const auto status = base::status(marker);
  if (!status || run_by_tool_) return !status;
  // With no tool to go by, a new build begins when the first file comes round again, or much later.
  constexpr std::int64_t kLongestPauseNs = 600'000'000'000;
  if (base::read_file(marker) != subject_ && base::now_ns() - status->modified_ns < kLongestPauseNs)
    return false;
  base::write_file(marker, subject_);
  return true;
}

void Announcer::leave_for_summary(policy::Finding finding, bool explains_errors) const {
  finding.source =
      base::join_path(entry_.folder, finding.source.empty() ? subject_ : finding.source);
  finding.places.clear();
  const auto bytes = base::encode(finding);
  const auto name = std::string(explains_errors ? kExplanationPrefix : kFindingPrefix) +
                    base::digest_of(bytes).hex();
  base::create_new_file(base::join_path(run_folder_, name), bytes);
}

bool Announcer::is_to_print(const policy::Finding& finding, bool explains_errors) const {
  const bool is_error = finding.severity == policy::Severity::Error;
  // Each file's errors get their own line on what was tried, and a build gets each advice once.
  if (explains_errors) return !is_error || !run_by_tool_ || is_news(finding);
  return is_error || (!quiet_ && is_news(finding));
}

void Announcer::announce(const policy::Findings& findings, bool after_errors) {
  auto& seen = entry_.details.findings;
  for (const auto& finding : findings) {
    if (base::has(seen, finding)) continue;
    const auto repeats = [&](const policy::Finding& one) { return one.message == finding.message; };
    const bool said = base::any_of(seen, repeats);
    seen.push_back(finding);
    base::log("finding", base::format("{} {}: {}", finding.id, finding.source, finding.message));
    const bool explains =
        after_errors && !finding.loss &&
        (finding.severity == policy::Severity::Error || finding.id == policy::kRepairFailed);
    if (!run_folder_.empty()) leave_for_summary(finding, explains);
    if (said || !is_to_print(finding, explains)) continue;
    base::print(base::Stream::Errors,
                base::format("nvcc-guard: {}: {}{}{}\n", policy::name_of(finding.severity),
                             finding.source, finding.source.empty() ? "" : ": ", finding.message));
  }
}

policy::Findings findings_of_run(const std::string& folder) {
  return findings_left(folder, kFindingPrefix);
}

policy::Findings explanations_of_run(const std::string& folder) {
  return findings_left(folder, kExplanationPrefix);
}

}  // namespace nvcc_guard::exec
