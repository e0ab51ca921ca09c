#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/repair/hook.hpp"

namespace nvcc_guard::repairs {
namespace {

constexpr std::string_view kSystemsLinker = "/usr/bin/ld";

class OldLinker : public repair::Hook {
  // A linker begins each line with its own path.
  void match(const repair::Match& match) const override {
    const std::string linker(kSystemsLinker);
    if (base::is_regular_file(linker) && !match.diagnostic.excerpt.starts_with(linker))
      match.review.add({&match.rule, "", linker});
  }

  // The first -B counts.
  void edit_arguments(const repair::Use& /*use*/, Strings& command) const override {
    command.insert(command.begin() + 1, "-B" + std::string(base::folder_of(kSystemsLinker)));
  }
};

}  // namespace

const repair::Hook& old_linker_hook() {
  static const OldLinker kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
