// Up to CUDA 8, a half was a struct with its bits in the member x.
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/platform.hpp"
#include "nvcc_guard/repair/hook.hpp"

namespace nvcc_guard::repairs {
namespace {

class HalfBits : public repair::Hook {
  // A file that compiles has today's meaning, which an old one may not expect.
  void inspect(const repair::Repair& repair, repair::Review& review) const override {
    if (review.known.fixes.empty() || !review.known.of(repair).empty() ||
        review.context.input != repair::Input::Cuda)
      return;
    const auto& pipeline = review.sources.pipelines().back();
    if (!base::contains(review.sources.read(pipeline), "cuda_fp16.h")) return;
    const auto tokens = review.sources.source(pipeline).tokens_of(rewrite::Owner::User);
    if (tokens.named("__float2half_rn").empty() || !tokens.named("half").empty() ||
        !tokens.named("__half").empty())
      return;
    review.findings.push_back(
        {policy::Severity::Warning, "half-rounding",
         "__float2half_rn returned a half's bits up to CUDA 8, and now returns a half, which an "
         "integer takes as a number; if the bits are meant, put __half_as_ushort around it",
         true});
  }

  // The first protected member after the struct's name is its bits. An integer sets them, as it did
  // in braces; an unsigned int is refused, since it would be meant for both halves of a half2.
  void edit_text(const repair::Use& use, const rewrite::Source& source,
                 rewrite::Edits& edits) const override {
    if (!base::any_of(use.fixes, [](const repair::Fix* fix) { return fix->name() == "x"; })) return;
    constexpr std::string_view kBoth = base::kIsWindows
                                           ? "__declspec(__host__) __declspec(__device__)"
                                           : "__attribute__((host, device))";
    const auto places = use.context.input == repair::Input::Cuda ? kBoth : "";
    const auto tokens = source.tokens_of(rewrite::Owner::Toolkit);
    bool in_half = false;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      in_half = in_half || (tokens[at] == "__half" && tokens[at + 1] == "{");
      if (!in_half || tokens[at] != "protected" || tokens[at + 4] != "__x") continue;
      edits.replace(tokens[at], "public");
      edits.insert_after(tokens[at + 1], " union {");
      edits.insert_after(tokens[at + 5],
                         base::format(" unsigned short x; }}; {0} __half(unsigned short __b) : "
                                      "__x(__b) {{}} {0} __half(int __b) : __x(__b) {{}}",
                                      places));
      return;
    }
  }
};

}  // namespace

const repair::Hook& half_bits_hook() {
  static const HalfBits kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
