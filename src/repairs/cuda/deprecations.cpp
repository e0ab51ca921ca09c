// The toolkit's declarations lose their deprecations. The program's own keep theirs.
#include "nvcc_guard/repair/hook.hpp"
#include "nvcc_guard/rewrite/names.hpp"

namespace nvcc_guard::repairs {
namespace {

class Deprecations : public repair::Hook {
  void match(const repair::Match& match) const override {
    const auto& source = match.source();
    const auto in_toolkit = [&](const diag::Location& place) {
      return source.owner_of(place.file) == rewrite::Owner::Toolkit;
    };
    // EDG does not always say where the name is declared.
    if (base::any_of(match.diagnostic.related, in_toolkit) ||
        (source.toolkit_has(match.name) &&
         rewrite::declarations_of(match.tokens(), match.name).empty()))
      match.add();
  }

  void edit_text(const repair::Use& /*use*/, const rewrite::Source& source,
                 rewrite::Edits& edits) const override {
    const auto tokens = source.tokens_of(rewrite::Owner::Toolkit);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const bool in_attribute =
          (tokens[at - 1] == tokens[at - 2] && tokens[at - 1].find_first_of("([") == 0) ||
          tokens[at - 2] == "__declspec";
      if (in_attribute && (tokens[at] == "deprecated" || tokens[at] == "__deprecated__"))
        edits.erase(tokens, at, tokens[at + 1] == "(" ? tokens.partner(at + 1) : at);
    }
  }
};

}  // namespace

const repair::Hook& deprecations_hook() {
  static const Deprecations kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
