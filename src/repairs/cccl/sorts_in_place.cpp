// CUB's radix sort never allowed its input to be its output. That works by chance where the number
// of passes is even, and the number follows from the target, which has been raised.
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/repairs/old_code.hpp"
#include "syntax.hpp"

namespace nvcc_guard::repairs {
namespace cccl {
namespace {

constexpr std::string_view kSorter = "DeviceRadixSort";

// The function's name in each call that spells an input as it does the output.
Tokens::Indices sorts_in_place(const Tokens& tokens) {
  Tokens::Indices found;
  for (const auto sorter : tokens.named(kSorter)) {
    const auto at = sorter + 2;
    if (tokens[at - 1] != "::" || tokens[at + 1] != "(") continue;
    const auto separators = tokens.separators(at + 1);
    // The count follows the buffers.
    const auto is_repeated = [&](std::size_t input) {
      return input + 3 < separators.size() &&
             tokens.spelling(separators[input] + 1, separators[input + 1]) ==
                 tokens.spelling(separators[input + 1] + 1, separators[input + 2]);
    };
    const bool has_values = tokens[at] == "SortPairs" || tokens[at] == "SortPairsDescending";
    if ((has_values || tokens[at] == "SortKeys" || tokens[at] == "SortKeysDescending") &&
        (is_repeated(2) || (has_values && is_repeated(4))))
      found.push_back(at);
  }
  return found;
}

class SortsInPlace : public repair::Hook {
  void inspect(const repair::Repair& repair, repair::Review& review) const override {
    const auto& context = review.context;
    if (context.input != repair::Input::Cuda || context.is_probe) return;
    const auto* source = review.source_with(kSorter);
    if (source == nullptr) return;
    const auto& tokens = source->program();
    // The shim does not know the overloads of later releases.
    const bool can_copy = has_own_cub(*source) && tokens.named("decomposer").empty();
    for (const auto at : sorts_in_place(tokens)) {
      const std::string name(tokens[at]);
      if (can_copy && is_refused(review)) {
        review.add({&repair.rules.front(), name});
      } else if (is_old_code(review.known, context)) {
        auto finding = repair.note(
            base::format("CUB's {} is given one buffer for its input and output, which works only "
                         "for some GPUs and releases; give it another for the output",
                         name),
            name);
        finding.severity = policy::Severity::Warning;
        base::add_unique(review.findings, finding);
      }
    }
  }

  void edit_text(const repair::Use& /*use*/, const rewrite::Source& source,
                 rewrite::Edits& edits) const override {
    const auto& tokens = source.program();
    for (const auto at : sorts_in_place(tokens)) {
      edits.insert_before(tokens[start_of_name(tokens, at)], " ::__nvcc_guard_sort< ");
      edits.insert_after(tokens[at - 2], ">");
    }
  }
};

}  // namespace
}  // namespace cccl

const repair::Hook& sorts_in_place_hook() {
  static const cccl::SortsInPlace kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
