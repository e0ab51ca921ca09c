// Before CUDA 11, Thrust had a private CUB. shims/nvcc_guard/cccl/own_cub.h gives it one again.
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/same_file.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/base/table.hpp"
#include "program.hpp"

namespace nvcc_guard::repairs {
namespace {

Strings folders_searched_by_cl(const Strings& arguments) {
  Strings folders;
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    for (const std::string_view flag : {"I", "external:I"}) {
      if (word->find_first_of("-/") != 0 || word->find(flag) != 1) continue;
      const bool apart = word->size() == flag.size() + 1 && word + 1 != arguments.end();
      folders.push_back(apart ? *(word + 1) : word->substr(flag.size() + 1));
    }
  }
  return folders;
}

std::string first_with(const Strings& folders, const std::string& header) {
  for (const auto& folder : folders) {
    const auto path = base::join_path(base::current_folder(), base::join_path(folder, header));
    if (base::is_regular_file(path)) return base::generic_path(path);
  }
  return "";
}

// For Windows: a macro with the path of each header in each copy, as shims/own_cub.cmake wants
// them.
std::string macros_for_paths(const repair::RepairContext& context) {
  const auto folders = folders_searched_by_cl(context.arguments);
  std::string macros;
  for (const auto& row : base::read_table("cub_headers")) {
    for (const auto& name : base::split(row["headers"], " ")) {
      const auto header = base::format("{}/{}.cuh", row["folder"], name);
      const auto toolkits = first_with(context.toolkit.include_folders, header);
      const auto own = first_with(folders, header);
      if (!toolkits.empty()) macros += base::format("__NVCC_GUARD_CUB_{}=\"{}\"\n", name, toolkits);
      if (!own.empty() && !base::is_same_file(own, toolkits))
        macros += base::format("__NVCC_GUARD_OWN_{}=\"{}\"\n", name, own);
    }
  }
  return macros;
}

class OwnCub : public repair::Hook {
  void match(const repair::Match& match) const override {
    const auto& source = match.source();
    if (!cccl::has_own_cub(source) || !source.uses_toolkit("/thrust/") ||
        !cccl::own_thrust_folder(source).empty())
      return;
    const auto kind = match.diagnostic.kind;
    const bool clashes = kind == diag::Kind::Ambiguous || kind == diag::Kind::Redefinition;
    if (cccl::is_cccl_header(source, match.diagnostic.file) ||
        (clashes && source.uses_toolkit("/cub/")))
      match.review.add(
          {&match.rule, "", base::kIsWindows ? macros_for_paths(match.context()) : ""});
  }

  // Our folder must come before the one with the program's copy, and nvcc puts that one first.
  void edit_plan(const repair::Use& use, plan::Unit& unit) const override {
    for (auto& step : unit.steps) {
      if (step.tool != plan::Tool::Preprocessor) continue;
      step.arguments.insert(step.arguments.begin() + 1,
                            "-I" + base::join_path(use.context.shim_folder, "own_cub"));
    }
  }
};

}  // namespace

const repair::Hook& own_cub_hook() {
  static const OwnCub kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
