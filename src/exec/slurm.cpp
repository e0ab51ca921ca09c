#include "slurm.hpp"

#include <future>
#include <map>

#include "nvcc_guard/base/capture.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/interrupt.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/cache/layout.hpp"
#include "nvcc_guard/exec/tool_run.hpp"
#include "slurm_choice.hpp"
#include "slurm_command.hpp"

namespace nvcc_guard::exec {
namespace {

// Its arguments are pairs of a digest and a file, then "--" and the command. It prints an empty
// line each second to show that the node lives. `b2sum -l 160` is our own digest.
constexpr std::string_view kNodeScript = R"sh(
echo "node $SLURMD_NODENAME"
while echo; do sleep 1 >/dev/null 2>&1; done &
trap "kill $!" EXIT
while [ "$1" != -- ]; do
  [ "$(b2sum -l 160 2>/dev/null <"$2")" = "$1  -" ] || { printf 'differs %s\n' "$2"; exit; }
  shift 2
done
shift
"$@" >.output 2>.errors
echo "status $?"
)sh";

constexpr std::int64_t kClusterPauseNs = 60'000'000'000;

// Slurm goes on giving work to a dead node for SlurmdTimeout, which is five minutes by default.
constexpr std::int64_t kNodeAvoidedNs = 600'000'000'000;

class NodeLost : public base::Error {
 public:
  using Error::Error;
};

class NotStarted : public base::Error {
 public:
  using Error::Error;
};

// What follows `word` in the script's report. A site's prolog or epilog may print around it.
std::optional<std::string> reported(const Strings& lines, std::string_view word) {
  for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
    if (line->starts_with(word)) return line->substr(word.size());
  }
  return std::nullopt;
}

class ClusterStep {
 public:
  ClusterStep(plan::Step step, const UnitContext& context, Lane& lane)
      : step_(std::move(step)),
        job_(context.job),
        settings_(job_.settings.slurm),
        lane_(lane),
        folder_(settings_.scratch) {}

  // Throws Error if the cluster is at fault, and returns nothing if the tool is. That of NodeLost
  // is the node's name.
  std::optional<cache::Transcript> run(const Strings& avoided_nodes) {
    const auto lines = unlabelled_lines(watch(command(avoided_nodes)));
    if (const auto path = reported(lines, "differs ")) {
      throw base::Error(base::is_inside(*path, folder_.path())
                            ? "the node does not see " + settings_.scratch +
                                  "; set slurm_scratch to a folder that it shares"
                            : "the node does not have the same " + *path);
    }
    if (!reported(lines, "node ")) throw NotStarted(complaint_);
    const auto status = reported(lines, "status ");
    if (!status) throw base::Error(complaint_);
    if (status != "0") return std::nullopt;
    return bring_back();
  }

 private:
  std::string inside(std::string_view name) const { return base::join_path(folder_.path(), name); }

  void require(const std::string& path, const std::optional<base::Digest>& digest) {
    if (!digest) throw base::Error("cannot read " + path);
    base::append(checks_, {digest->hex(), path});
  }

  // A word that names one of the step's files then names its stand-in on the shared disk.
  void move_out(std::string& word) {
    const auto path = word.starts_with('-') ? word.substr(word.find('=') + 1) : word;
    const bool is_output = base::has(step_.outputs, path);
    if (!is_output && !base::is_inside(path, job_.scratch) && !base::has(step_.inputs, path))
      return;
    const auto stand_in = inside(base::file_name(path));
    word.replace(word.size() - path.size(), path.size(), stand_in);
    if (!originals_.emplace(stand_in, path).second) return;
    const auto is_read = base::has(step_.inputs, path) || path == step_.late_input;
    const auto content =
        is_read || path.ends_with(".module_id") ? base::read_file(path) : std::nullopt;
    if (!content || is_output) {
      results_.push_back(stand_in);
      return;
    }
    write_intermediate(stand_in, *content);
    require(stand_in, base::digest_of(*content));
  }

  base::Command command(const Strings& avoided_nodes) {
    auto srun = srun_command(job_.plan.environment, settings_.options, avoided_nodes);
    srun.environment.set("TMPDIR", folder_.path());

    auto words = step_.arguments;
    for (auto& word : words) move_out(word);
    words.front() = base::join_path(base::current_folder(),
                                    srun.environment.find_program(words.front()).value_or(""));
    auto tools = step_.tool == plan::Tool::Cicc ? device_libraries(srun.environment) : Strings{};
    tools.insert(tools.begin(), words.front());
    for (const auto& tool : tools) require(tool, job_.cache.digest_of(tool));

    base::append(srun.arguments,
                 {"--chdir=" + folder_.path(), "/bin/sh", "-c", std::string(kNodeScript), "sh"});
    base::append(srun.arguments, checks_);
    srun.arguments.emplace_back("--");
    base::append(srun.arguments, words);
    return srun;
  }

  // Returns what the script printed.
  std::string watch(base::Command srun) {
    base::Capture output;
    base::Capture errors;
    srun.output_file = output.path();
    srun.error_file = errors.path();
    base::Child child(srun);
    auto ended = std::async(std::launch::async, [&] { return child.wait(); });
    const auto has_ended = [&](std::int64_t timeout_ms) {
      return ended.wait_for(std::chrono::milliseconds(timeout_ms)) == std::future_status::ready;
    };
    try {
      wait_while_alive(output.path(), [&] { return has_ended(0); });
    } catch (...) {
      // It cancels its job on the way out, unless the controller is gone too.
      child.terminate();
      if (!has_ended(2000)) child.kill();
      throw;
    }
    if (base::interrupted()) throw Lane::Cancelled();
    for (const auto& line : unlabelled_lines(errors.finish())) {
      if (base::contains(line, "error") || base::contains(line, "unrecognized")) complaint_ = line;
    }
    return output.finish();
  }

  void wait_while_alive(const std::string& pulse_file, const std::function<bool()>& has_ended) {
    std::uint64_t pulses = 0;
    // Counted in pauses, so that time under Ctrl-Z is not taken for silence.
    for (std::int64_t silent_ms = 0; !has_ended();) {
      const auto before = base::monotonic_ms();
      lane_.pause();
      silent_ms += std::min<std::int64_t>(base::monotonic_ms() - before, 200);
      const auto size = base::status(pulse_file).value_or(base::FileStatus{}).size;
      if (std::exchange(pulses, size) != size) silent_ms = 0;
      if (silent_ms < 1000 * settings_.wait_seconds) continue;
      const auto lines = unlabelled_lines(base::read_file(pulse_file).value_or(""));
      if (const auto node = reported(lines, "node ")) throw NodeLost(*node);
      throw base::Error(base::format("a job did not start for {} s (slurm_wait_seconds)",
                                     settings_.wait_seconds));
    }
  }

  std::string fetch(const std::string& stand_in) const {
    auto content = base::read_file(stand_in);
    if (!content) throw base::Error("the node's files do not arrive in " + settings_.scratch);
    // In reverse, since one name can begin another.
    for (auto name = originals_.rbegin(); name != originals_.rend(); ++name) {
      if (!content->starts_with("\177ELF"))
        content = base::replace_all(*content, name->first, name->second);
    }
    return *content;
  }

  std::optional<cache::Transcript> bring_back() const {
    for (const auto& stand_in : results_) {
      const auto& original = originals_.at(stand_in);
      if (!base::has(step_.outputs, original) && !base::status(stand_in)) continue;
      const auto content = fetch(stand_in);
      if (base::contains(content, folder_.path()) || !base::replace_file(original, content))
        return std::nullopt;
    }
    return cache::Transcript{fetch(inside(".output")), fetch(inside(".errors"))};
  }

  plan::Step step_;
  const Job& job_;
  const config::SlurmSettings& settings_;
  Lane& lane_;
  base::TemporaryFolder folder_;
  // By stand-in.
  std::map<std::string, std::string> originals_;
  Strings results_;
  Strings checks_;
  std::string complaint_ = "a job ended before its step did";
};

// What went wrong lately. It is a file, so that it holds for every wrapper, with or without a
// daemon.
class Marker {
 public:
  Marker(const Job& job, std::string_view kind, std::int64_t life_ns) : life_ns_(life_ns) {
    const auto& slurm = job.settings.slurm;
    base::Hasher cluster;
    cluster.add(slurm.scratch).add(slurm.options).add(job.plan.environment.get("SLURM_JOB_ID"));
    cluster.add(job.toolkit.bin_folder).add("slurm").add(kind);
    path_ = base::join_path(cache::Layout{job.settings.dir}.announced(), cluster.finish().hex());
  }

  // Empty once it has lapsed.
  std::string read() const {
    const auto status = base::status(path_);
    const bool holds = status && base::now_ns() - status->modified_ns < life_ns_;
    return holds ? base::read_file(path_).value_or("") : "";
  }

  void write(std::string_view text) const {
    base::make_private_folder(std::string(base::folder_of(path_)));
    base::replace_file(path_, text);
  }

 private:
  std::string path_;
  std::int64_t life_ns_;
};

policy::Finding cluster_unused(const std::string& fault) {
  return {policy::Severity::Warning, "slurm-not-used",
          "steps run on this machine for a while, and not on Slurm: " + fault};
}

policy::Finding node_lost(const std::string& node, const Job& job) {
  return {policy::Severity::Warning, "slurm-node-lost",
          base::format("Slurm's node {} was silent for {} s (slurm_wait_seconds); its steps run on "
                       "other nodes, or on this machine",
                       node, job.settings.slurm.wait_seconds)};
}

std::optional<cache::Transcript> try_cluster(const plan::Step& step, const UnitContext& context,
                                             Lane& lane) {
  const auto& job = context.job;
  const Marker paused(job, "paused", kClusterPauseNs);
  const Marker lost(job, "lost", kNodeAvoidedNs);
  const auto pause = [&](const std::string& fault) {
    paused.write(fault);
    job.cache.notice(cluster_unused(fault));
  };
  if (const auto fault = paused.read(); !fault.empty()) {
    job.cache.notice(cluster_unused(fault));
    return std::nullopt;
  }
  const auto avoided = base::split(lost.read(), ",");
  try {
    base::make_folders(job.settings.slurm.scratch);
    return ClusterStep(step, context, lane).run(avoided);
  } catch (const NodeLost& node) {
    auto nodes = base::split(lost.read(), ",");
    base::add_unique(nodes, std::string(node.what()));
    lost.write(base::join(nodes, ","));
    job.cache.notice(node_lost(node.what(), job));
  } catch (const NotStarted& error) {
    // srun says at once that no other node is left, so there is no need to pause.
    avoided.empty() ? pause(error.what()) : job.cache.notice(node_lost(avoided.back(), job));
  } catch (const base::Error& error) {
    pause(error.what());
  }
  return std::nullopt;
}

}  // namespace

std::optional<cache::Transcript> run_on_cluster(const plan::Step& step, const UnitContext& context,
                                                Lane& lane) {
  if (!is_worth_sending(step, context)) return std::nullopt;
  auto transcript = try_cluster(step, context, lane);
  context.job.cache.count_remote(transcript ? "slurm_steps" : "slurm_fallbacks");
  return transcript;
}

}  // namespace nvcc_guard::exec
