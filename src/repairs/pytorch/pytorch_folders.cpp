// setup.py's relative folders are meant from its own folder, and ninja runs in another.
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/repair/hook.hpp"

namespace nvcc_guard::repairs {
namespace {

// Where those of -I lead from `project`. One may also lead somewhere from here, as to the folder of
// the objects, and that keeps its rank.
Strings relative_folders(const Strings& arguments, const std::string& project) {
  Strings folders;
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    if (!word->starts_with("-I")) continue;
    const auto given = *word == "-I" && word + 1 != arguments.end() ? *(word + 1) : word->substr(2);
    if (base::is_absolute(given)) continue;
    if (base::is_folder(given)) base::add_unique(folders, given);
    const auto folder = base::real_path(base::join_path(project, given));
    if (folder && base::is_folder(*folder)) base::add_unique(folders, *folder);
  }
  return folders;
}

class PytorchFolders : public repair::Hook {
  void match(const repair::Match& match) const override {
    const auto holds_header = [&](const std::string& folder) {
      return base::is_regular_file(base::join_path(folder, match.name));
    };
    // ninja's folder is inside the project, unless pip has chosen a temporary one.
    for (const auto& start : {base::current_folder(), match.diagnostic.file}) {
      for (auto folder = base::real_path(start).value_or("");
           !folder.empty() && folder != base::folder_of(folder);
           folder = std::string(base::folder_of(folder))) {
        if (!base::is_regular_file(base::join_path(folder, "setup.py"))) continue;
        const auto folders = relative_folders(match.context().arguments, folder);
        if (base::any_of(folders, holds_header))
          return match.review.add({&match.rule, "", base::join(folders, "\n")});
      }
    }
  }
};

}  // namespace

const repair::Hook& pytorch_folders_hook() {
  static const PytorchFolders kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
