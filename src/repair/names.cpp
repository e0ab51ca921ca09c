#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/repair/registry.hpp"

namespace nvcc_guard::repair {

std::vector<base::EmbeddedFile> embedded_records() {
  std::vector<base::EmbeddedFile> records;
  for (const auto& file : base::embedded_files()) {
    if (file.name.starts_with("repairs/")) records.push_back(file);
  }
  return records;
}

Strings repair_names() {
  Strings names;
  for (const auto& record : embedded_records()) {
    if (!base::contains(record.text, "\nsetting = ")) names.emplace_back(base::stem(record.name));
  }
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace nvcc_guard::repair
