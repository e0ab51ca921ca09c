// C23 gave these to the C library, and toolkits before 13.1 declare them without noexcept.
#include <array>

#include "nvcc_guard/repair/hook.hpp"
#include "nvcc_guard/rewrite/names.hpp"

namespace nvcc_guard::repairs {
namespace {

constexpr std::array<std::string_view, 6> kNewMath{"cospi",  "cospif", "rsqrt",
                                                   "rsqrtf", "sinpi",  "sinpif"};

class LibcMath : public repair::Hook {
  void edit_text(const repair::Use& /*use*/, const rewrite::Source& source,
                 rewrite::Edits& edits) const override {
    const auto tokens = source.tokens_of(rewrite::Owner::Library);
    for (const auto name : kNewMath) {
      for (const auto at : tokens.named(name)) {
        if (tokens[at - 2] != "extern" || tokens[at + 1] != "(" || !rewrite::is_global(tokens, at))
          continue;
        const auto next = tokens.partner(at + 1) + 1;
        if (tokens[next] == "noexcept" || tokens[next] == "throw")
          edits.erase(tokens, next, tokens[next + 1] == "(" ? tokens.partner(next + 1) : next);
      }
    }
  }
};

}  // namespace

const repair::Hook& libc_math_hook() {
  static const LibcMath kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
