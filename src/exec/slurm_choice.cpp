#include "slurm_choice.hpp"

#include <array>

#include "named_files.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"

namespace nvcc_guard::exec {
namespace {

// With these, a result holds the working folder, or the dates or the text of the sources.
constexpr std::array<std::string_view, 8> kTiedToThisMachine{
    "-g",   "--device-debug", "-generate-line-info", "--generate-line-info",
    "-lto", "-olto",          "--emit-optix-ir",     "-show-src"};

std::optional<std::int64_t> last_time_ms(const plan::Step& step, const UnitContext& context) {
  const auto source = base::join_path(base::current_folder(), context.source);
  const auto history = context.job.cache.daemon().call(daemon::AskHistory{{source}});
  std::optional<std::int64_t> longest;
  for (const auto& compile : history.value_or(daemon::AskHistory::Reply{})) {
    for (const auto& timing : compile.details.timings) {
      if (timing.step == plan::name_of(step.tool)) longest = std::max(longest, {timing.ms});
    }
  }
  return longest;
}

// Both tools get through about a megabyte in a second.
std::int64_t guessed_time_ms(const plan::Step& step) {
  constexpr std::uint64_t kBytesPerMs = 1000;
  std::uint64_t bytes = 0;
  for (const auto& input : step.inputs)
    bytes += base::status(input).value_or(base::FileStatus{}).size;
  return static_cast<std::int64_t>(bytes / kBytesPerMs);
}

}  // namespace

bool is_worth_sending(const plan::Step& step, const UnitContext& context) {
  const auto& job = context.job;
  if (job.settings.executor != config::Executor::Slurm ||
      (step.tool != plan::Tool::Cicc && step.tool != plan::Tool::Ptxas) ||
      job.decision.invocation.has(cmdline::Role::Keep) ||
      base::any_of(kTiedToThisMachine, [&](std::string_view flag) { return step.has(flag); }) ||
      !files_named_by(step, job.scratch).empty())
    return false;
  return last_time_ms(step, context).value_or(guessed_time_ms(step)) >=
         1000 * job.settings.slurm.min_seconds;
}

}  // namespace nvcc_guard::exec
