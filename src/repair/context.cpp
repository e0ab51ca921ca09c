#include "nvcc_guard/repair/context.hpp"

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"

namespace nvcc_guard::repair {

std::vector<const Fix*> RepairSet::of(const Repair& repair) const {
  std::vector<const Fix*> found;
  for (const auto& fix : fixes) {
    if (&fix.repair() == &repair) found.push_back(&fix);
  }
  return found;
}

std::string Sources::read_with_macros(const std::string& pipeline) const {
  return readers_.with_macros ? readers_.with_macros(pipeline) : "";
}

const rewrite::Source& Sources::source(const std::string& pipeline) {
  if (const auto found = sources_.find(pipeline); found != sources_.end()) return found->second;
  return sources_.try_emplace(pipeline, read(pipeline), folders_).first->second;
}

const rewrite::SourceSummary& Sources::summary(const std::string& pipeline) {
  if (!summaries_.contains(pipeline)) {
    const auto& reader = readers_.unedited ? readers_.unedited : readers_.edited;
    summaries_[pipeline] = rewrite::summarise({reader(pipeline), folders_});
  }
  return summaries_[pipeline];
}

bool is_configure_probe(const Strings& inputs) {
  static const auto kProbes = base::read_table("configure_probes");
  const auto folder = base::current_folder();
  return base::any_of(inputs, [&](const std::string& input) {
    const auto path = base::generic_path(base::join_path(folder, input));
    return base::any_of(kProbes,
                        [&](const base::Row& row) { return diag::has_parts(path, row["path"]); });
  });
}

}  // namespace nvcc_guard::repair
