// A texture's settings may have changed since it was bound, so each launch first brings them up to
// date. shims/nvcc_guard/textures/registration.h does that for <<<>>>.
#include <array>

#include "nvcc_guard/repair/hook.hpp"
#include "nvcc_guard/rewrite/names.hpp"

namespace nvcc_guard::repairs {
namespace {

constexpr std::array<std::string_view, 6> kLaunchers{
    "cudaLaunch",         "cudaLaunchCooperativeKernel", "cudaLaunchKernel",
    "cudaLaunchKernelEx", "cudaLaunchKernelExC",         "cudaGraphAddKernelNode"};

class Textures : public repair::Hook {
  void edit_text(const repair::Use& /*use*/, const rewrite::Source& source,
                 rewrite::Edits& edits) const override {
    const auto& tokens = source.program();
    for (const auto launcher : kLaunchers) {
      auto calls = tokens.named(launcher);
      base::append(calls, tokens.named(std::string(launcher) + "_ptsz"));
      for (const auto at : calls) {
        const auto close = tokens.partner(rewrite::arguments_of(tokens, at));
        if (close == rewrite::Tokens::kNone || !rewrite::means_nothing_own(tokens, at)) continue;
        edits.insert_before(tokens[tokens[at - 1] == "::" ? at - 1 : at],
                            "(__nvcc_guard_may_launch()?");
        edits.insert_after(tokens[close], ":__nvcc_guard_last_error)");
      }
    }
  }
};

}  // namespace

const repair::Hook& textures_hook() {
  static const Textures kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
