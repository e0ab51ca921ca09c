#include "nvcc_guard/compat/source_repairs.hpp"

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/policy/repair_names.hpp"
#include "supplied.hpp"

namespace nvcc_guard::compat {
namespace {

void make_toolkit_a_system_folder(Strings& arguments, const Surroundings& surroundings) {
  // A folder that is given both ways counts as a system folder.
  for (const auto& folder : surroundings.toolkit.include_folders)
    base::append(arguments, {"-isystem", folder});
  // #warning is heard even there.
  arguments.emplace_back("-Wno-error=cpp");
}

void add_shims(Strings& added, const Repairs& repairs, const Surroundings& surroundings) {
  for (const auto& shim : shims_for(repairs)) {
    const auto macro = base::format("-D__NVCC_GUARD_MISSED_{}=", base::stem(shim.file));
    added.push_back(macro);
    // CUDA 8 had none, and each would take bits for a number.
    if (shim.file == "half_bits.h") added.insert(added.begin(), "-D__CUDA_NO_HALF_CONVERSIONS__");
    for (const auto& name : shim.names)
      added.back() += base::format("__NVCC_GUARD_EXPORT({})", name);
    base::append(
        added, {"-include", base::join_path(surroundings.shim_folder, "nvcc_guard/" + shim.file)});
  }
}

std::string subject_of(std::string_view repair, const std::string& item) {
  if (repair == "renamed") return item.substr(2, item.find_first_of("(=") - 2);
  if (repair == "missing-folders")
    return "the toolkit's header folders are searched last, since the command's are out of date";
  return repair == "own-definition" && item == "operator" ? "overload of an operator" : item;
}

}  // namespace

void mend_preprocessor_arguments(Strings& arguments, const Repairs& repairs,
                                 const Surroundings& surroundings) {
  Strings added;
  Strings lost;
  for (const auto& [repair, items] : repairs) {
    for (const auto& item : items) {
      if (repair == "renamed" || repair == kEarlyMacros) {
        added.push_back(item);
      } else if (repair == "lost-includes") {
        base::append(lost, {"-include", item});
      } else if (item.starts_with('-')) {
        for (const auto& word : base::split(item, " "))
          added.push_back(base::replace_all(word, "{shims}", surroundings.shim_folder));
      }
    }
  }
  if (repairs.contains("missing-folders")) {
    for (const auto& folder : surroundings.toolkit.include_folders)
      base::append(added, {"-idirafter", folder});
  }
  if (repairs.contains("toolkit-warnings")) make_toolkit_a_system_folder(added, surroundings);
  add_shims(added, repairs, surroundings);
  base::append(added, lost);

  // Straight after the toolkit's own forced include, and so before the user's.
  auto place = std::find(arguments.begin(), arguments.end(), "cuda_runtime.h");
  if (place == arguments.end() || surroundings.language != Language::Cuda)
    place = arguments.begin();
  arguments.insert(place + 1, added.begin(), added.end());
  mend_dialect(arguments, repairs, surroundings.language);
}

policy::Findings describe(const Repairs& repairs) {
  policy::Findings findings;
  for (const auto& [repair, items] : repairs) {
    if (repair == kEarlyMacros) continue;
    for (const auto& item : items)
      base::add_unique(findings, policy::repair_used(repair, subject_of(repair, item)));
  }
  return findings;
}

}  // namespace nvcc_guard::compat
