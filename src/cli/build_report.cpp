#include "build_report.hpp"

#include <map>

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/plan/plan.hpp"
#include "nvcc_guard/repair/report.hpp"
#include "nvcc_guard/repairs/registry.hpp"
#include "page.hpp"

namespace nvcc_guard::cli {
namespace {

std::string full_path(const cache::Compile& compile, const std::string& path) {
  const auto joined = path.empty() ? compile.subject : base::join_path(compile.folder, path);
  return base::real_path(joined).value_or(joined);
}

// Its lines may have moved, or been ported.
bool is_outdated(const cache::Compile& compile) {
  const auto changed = [&](const std::string& path) {
    const auto status = base::status(full_path(compile, path));
    return status && status->modified_ns > compile.time_ns && status->changed_ns > compile.time_ns;
  };
  return changed("") || base::any_of(compile.details.findings, [&](const policy::Finding& finding) {
           return base::any_of(finding.places,
                               [&](const policy::Place& place) { return changed(place.file); });
         });
}

// CMake's own trials are no part of the project.
bool is_trial(const cache::Compile& compile) {
  return base::contains(compile.subject, "CMakeFiles") && !base::contains(compile.subject, ".dir");
}

class ReportMaker {
 public:
  explicit ReportMaker(BuildReport& report) : report_(report) {}

  void add(const cache::Compile& compile) {
    report_.time_ns = std::max(report_.time_ns, compile.time_ns);
    for (const auto& finding : compile.details.findings) add_finding(compile, finding);
    const auto& coverage = compile.details.coverage;
    for (const auto gpu : coverage.gpus())
      ++(coverage.code_for(gpu) == arch::Code::Ptx ? gpus_[gpu].by_ptx : gpus_[gpu].native);
    for (const auto gpu : coverage.lost) ++gpus_[gpu].lost;
    if (compile.details.timings.empty()) file_of(compile, "");
    for (const auto& timing : compile.details.timings)
      add_timing(file_of(compile, timing.source), timing);
  }

  void finish() {
    for (auto& [capability, gpu] : gpus_) {
      gpu.capability = capability;
      report_.gpus.push_back(gpu);
    }
    for (auto& [path, file] : files_) {
      std::sort(file.steps.begin(), file.steps.end(), [](const auto& left, const auto& right) {
        return std::pair(plan::tool_named(left.step), left.target) <
               std::pair(plan::tool_named(right.step), right.target);
      });
      report_.files.push_back(std::move(file));
    }
    std::stable_sort(report_.files.begin(), report_.files.end(),
                     [](const auto& left, const auto& right) { return left.ms > right.ms; });
    for (auto& repair : report_.repairs) {
      auto& places = repair.finding.places;
      std::sort(places.begin(), places.end());
      places.erase(std::unique(places.begin(), places.end()), places.end());
      std::sort(repair.sources.begin(), repair.sources.end());
    }
    std::stable_sort(report_.repairs.begin(), report_.repairs.end(),
                     [](const auto& left, const auto& right) {
                       return left.finding.severity > right.finding.severity;
                     });
  }

 private:
  std::string shown(const cache::Compile& compile, const std::string& path) const {
    const auto full = full_path(compile, path);
    return base::is_inside(full, report_.root)
               ? full.substr(base::join_path(report_.root, "").size())
               : full;
  }

  BuildReport::File& file_of(const cache::Compile& compile, const std::string& source) {
    const auto path = shown(compile, source);
    auto& file = files_.try_emplace(path, BuildReport::File{path}).first->second;
    file.result = compile.details.result;
    return file;
  }

  static void add_timing(BuildReport::File& file, const cache::Timing& timing) {
    file.ms += timing.ms;
    for (auto& step : file.steps) {
      if (step.step != timing.step || step.target != timing.target) continue;
      step.ms += timing.ms;
      step.how = std::min(step.how, timing.how);
      return;
    }
    file.steps.push_back(timing);
  }

  void add_finding(const cache::Compile& compile, const policy::Finding& finding) {
    auto& repairs = report_.repairs;
    const auto message = policy::short_message(finding);
    auto repair = std::find_if(repairs.begin(), repairs.end(),
                               [&](const auto& one) { return one.finding.message == message; });
    if (repair == repairs.end())
      repair = repairs.insert(repair, {{finding.severity, finding.id, message, finding.loss},
                                       repair::porting_hint(finding, repairs::registry())});
    base::add_unique(repair->sources, shown(compile, finding.source));
    for (auto place : finding.places) {
      place.file = shown(compile, place.file);
      repair->finding.places.push_back(std::move(place));
    }
  }

  BuildReport& report_;
  std::map<arch::Capability, BuildReport::Gpu> gpus_;
  std::map<std::string, BuildReport::File> files_;
};

std::string common_folder(const std::vector<const cache::Compile*>& compiles) {
  std::string folder;
  for (const auto* compile : compiles) {
    const auto subject = full_path(*compile, "");
    if (folder.empty()) folder = compile->folder;
    while (!base::is_inside(subject, folder) && base::folder_of(folder) != folder)
      folder = std::string(base::folder_of(folder));
  }
  return folder;
}

}  // namespace

std::string_view name_of(cache::Compile::Result result) {
  if (result == cache::Compile::Result::Hit) return "hit";
  return result == cache::Compile::Result::Failed ? "failed" : "compiled";
}

std::string BuildReport::title() const {
  return (of_last_build ? "The last build, in " : "The builds of ") + root;
}

std::string BuildReport::summary() const {
  const auto count = [&](cache::Compile::Result result) {
    return std::count_if(files.begin(), files.end(),
                         [&](const File& file) { return file.result == result; });
  };
  auto text =
      base::format("{}: {} compiled, {} from the cache, {} failed", counted(files.size(), "file"),
                   count(cache::Compile::Result::Compiled), count(cache::Compile::Result::Hit),
                   count(cache::Compile::Result::Failed));
  if (outdated > 0)
    text += base::format(". Left out: {} changed since; build again to see them",
                         counted(outdated, "file"));
  return text;
}

BuildReport make_report(const std::vector<cache::Compile>& history, const std::string& place) {
  BuildReport report{"", place.empty()};
  std::vector<const cache::Compile*> all;
  for (const auto& compile : history) {
    // pip deletes its sources, and the last build is still of interest.
    if (!is_trial(compile) && (place.empty() || base::status(compile.subject)))
      all.push_back(&compile);
  }
  report.root = all.empty() ? place : common_folder(all);
  ReportMaker maker(report);
  for (const auto* compile : all)
    is_outdated(*compile) ? static_cast<void>(++report.outdated) : maker.add(*compile);
  maker.finish();
  return report;
}

}  // namespace nvcc_guard::cli
