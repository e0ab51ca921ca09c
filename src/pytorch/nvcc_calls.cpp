#include "nvcc_calls.hpp"

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/exec/announcer.hpp"
#include "nvcc_guard/pytorch/extension_build.hpp"

namespace nvcc_guard::pytorch {
namespace {

// A compile empties it.
std::string record_file(const base::Environment& environment) {
  const auto folder = environment.get(exec::kRunVariable);
  return folder.empty() ? "" : base::join_path(folder, "pytorch-1");
}

}  // namespace

void note_nvcc_call(const Strings& arguments, const base::Environment& environment) {
  const auto record = record_file(environment);
  if (record.empty() || arguments.empty()) return;
  if (arguments.back() != "--version") {
    if (base::status(record).value_or(base::FileStatus{}).size > 0) base::write_file(record, "");
    return;
  }
  const auto setup = base::join_path(base::current_folder(), "setup.py");
  if (!base::is_regular_file(setup)) return;
  const CheckedBuild build{read_project(setup), environment.get(kListVariable)};
  if (build.project.is_checked) base::replace_file(record, base::encode(build));
}

NvccCalls nvcc_calls_of_run(const base::Environment& environment) {
  const auto record = base::read_file(record_file(environment));
  return record ? NvccCalls{true, base::decode<CheckedBuild>(*record)} : NvccCalls{};
}

}  // namespace nvcc_guard::pytorch
