#include "announcer.hpp"

#include <array>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/base/table.hpp"

namespace nvcc_guard::driver {
namespace {

// Indexed by Severity.
constexpr std::array<std::string_view, 3> kSeverities{"note", "warning", "error"};

}  // namespace

Announcer::Announcer(cache::Layout layout, std::string subject, bool quiet)
    : layout_(std::move(layout)), subject_(std::move(subject)), quiet_(quiet) {}

// The outermost build tool above us; or else our shell job or script, in this folder.
Announcer::Build Announcer::identify_build() {
  const auto tools = base::read_table("build_tools");
  const auto self = base::process_info(base::own_process_id()).value_or(base::ProcessInfo{});
  Build build;
  for (auto above = base::process_info(self.parent); above;
       above = base::process_info(above->parent)) {
    if (base::has(tools, base::Row{above->name})) {
      build = {base::format("{}-{}", above->id, above->start_time), true};
    }
  }
  if (build.run_by_tool) return build;
  const auto leader = base::process_info(self.group).value_or(base::ProcessInfo{});
  return {base::format("{}-{}-{}", self.group, leader.start_time, base::current_folder()), false};
}

// A file marks what has been said, which works between wrappers with or without a daemon.
bool Announcer::is_news(const policy::Finding& finding, const Build& build) const {
  const auto name = base::Hasher().add(build.id).add(finding.message).finish().hex();
  const auto marker = base::join_path(layout_.announced(), name);
  if (!base::make_private_folder(layout_.announced()) || base::create_new_file(marker, subject_))
    return true;
  const auto status = base::status(marker);
  if (!status || build.run_by_tool) return !status;
  // With no tool to go by, a new build begins when the first file comes round again, or much later.
  constexpr std::int64_t kLongestPauseNs = 600'000'000'000;
  if (base::read_file(marker) != subject_ && base::now_ns() - status->modified_ns < kLongestPauseNs)
    return false;
  base::write_file(marker, subject_);
  return true;
}

void Announcer::announce(const policy::Findings& findings) {
  for (const auto& finding : findings) {
    if (base::has(seen_, finding)) continue;
    const auto repeats = [&](const policy::Finding& one) { return one.message == finding.message; };
    const bool said = base::any_of(seen_, repeats);
    seen_.push_back(finding);
    if (!build_) build_ = identify_build();
    const std::string severity(kSeverities.at(static_cast<std::size_t>(finding.severity)));
    history_.push_back({base::current_folder(), finding.source.empty() ? subject_ : finding.source,
                        finding.id, finding.message, severity, build_->id});
    if (finding.severity != policy::Severity::Error &&
        (quiet_ || said || !is_news(finding, *build_)))
      continue;
    base::print(base::Stream::Errors,
                base::format("nvcc-guard: {}: {}{}{}\n", severity, finding.source,
                             finding.source.empty() ? "" : ": ", finding.message));
  }
}

}  // namespace nvcc_guard::driver
