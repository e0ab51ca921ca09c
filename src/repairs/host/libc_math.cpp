// C23 gave these to the C library, and older toolkits declare some or all of them without noexcept.
#include <array>

#include "nvcc_guard/repair/hook.hpp"
#include "nvcc_guard/rewrite/names.hpp"

namespace nvcc_guard::repairs {
namespace {

constexpr std::array<std::string_view, 6> kNewMath{"cospi",  "cospif", "rsqrt",
                                                   "rsqrtf", "sinpi",  "sinpif"};

// The place of the specification, or kNone.
std::size_t noexcept_of(const rewrite::Tokens& tokens, std::size_t name) {
  if (tokens[name + 1] != "(") return rewrite::Tokens::kNone;
  const auto next = tokens.partner(name + 1) + 1;
  return tokens[next] == "noexcept" || tokens[next] == "throw" ? next : rewrite::Tokens::kNone;
}

class LibcMath : public repair::Hook {
  void edit_text(const repair::Use& /*use*/, const rewrite::Source& source,
                 rewrite::Edits& edits) const override {
    const auto tokens = source.tokens_of(rewrite::Owner::Library);
    const rewrite::Tokens toolkits(source.regions(), [](const plan::Region& region) {
      return region.file.ends_with("crt/math_functions.h");
    });
    const auto agrees = [&](std::size_t at) {
      return noexcept_of(toolkits, at) != rewrite::Tokens::kNone;
    };
    for (const auto name : kNewMath) {
      if (base::any_of(toolkits.named(name), agrees)) continue;
      for (const auto at : tokens.named(name)) {
        const auto first = noexcept_of(tokens, at);
        if (first == rewrite::Tokens::kNone || tokens[at - 2] != "extern" ||
            !rewrite::is_global(tokens, at))
          continue;
        edits.erase(tokens, first, tokens[first + 1] == "(" ? tokens.partner(first + 1) : first);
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
