// `extern THCState *state` compiles, and the extension then fails to load, since PyTorch's library
// no longer has that variable. A weak definition gives way to the project's own.
#include "nvcc_guard/repair/hook.hpp"
#include "nvcc_guard/rewrite/names.hpp"

namespace nvcc_guard::repairs {
namespace {

using rewrite::Tokens;

bool is_extern_state(const Tokens& tokens, std::size_t at) {
  return tokens[at - 3] == "extern" && tokens[at - 2] == "THCState" && tokens[at - 1] == "*" &&
         tokens[at + 1] == ";" && rewrite::is_global(tokens, at);
}

class PytorchState : public repair::Hook {
  void inspect(const repair::Repair& repair, repair::Review& review) const override {
    // With THC's own headers, or the project's, the variable is theirs to define.
    const auto* source = review.known.of(repair).empty() ? nullptr : review.pytorch_source();
    if (source == nullptr) return;
    const auto& tokens = source->program();
    auto declarations = rewrite::declarations_of(tokens, "state");
    std::erase_if(declarations, [&](std::size_t at) { return !rewrite::is_global(tokens, at); });
    const auto is_extern = [&](std::size_t at) { return is_extern_state(tokens, at); };
    if (!declarations.empty() && std::all_of(declarations.begin(), declarations.end(), is_extern))
      review.add({&repair.rules.front(), "state", "", tokens.site_of(declarations.front())});
  }

  void edit_site(const repair::Fix& /*fix*/, const Tokens& tokens, std::size_t at,
                 rewrite::Edits& edits, const repair::RepairContext& /*context*/) const override {
    if (is_extern_state(tokens, at)) edits.replace(tokens[at - 3], "__attribute__((weak))");
  }
};

}  // namespace

const repair::Hook& pytorch_state_hook() {
  static const PytorchState kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
