// A lost member is written into PyTorch's class, so the compiler decides which calls mean it.
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/table.hpp"
#include "nvcc_guard/repair/hook.hpp"

namespace nvcc_guard::repairs {
namespace {

using rewrite::Tokens;

constexpr std::string_view kGetState = "getTHCState";

// Whether this is `at::globalContext().lazyInitCUDA()`, and something takes its value.
bool gives_state(const Tokens& tokens, std::size_t at) {
  if (tokens[at - 4] != "globalContext" || tokens[at - 1] != ".") return false;
  auto before = at - 5;
  while (tokens[before] == "::" ||
         (tokens[before + 1] == "::" && tokens[before] != "return" && tokens.is_name(before)))
    --before;
  const auto taker = tokens[before];
  // A function that returns nothing may return this call, today too.
  const bool names_state = !tokens.named("THCState").empty();
  return taker == "=" || (names_state && (taker == "(" || taker == "," || taker == "return"));
}

// The { of the class's definition.
std::size_t body_of(const Tokens& tokens, std::string_view name) {
  for (auto at : tokens.named(name)) {
    if (tokens[at + 1] != "{" && tokens[at + 1] != ":") continue;
    while (at < tokens.size() && tokens[at] != "{") ++at;
    return at;
  }
  return Tokens::kNone;
}

void add_member(const base::Row& row, const std::string& name, const rewrite::Source& source,
                rewrite::Edits& edits) {
  const Tokens tokens(source.regions(), [&](const plan::Region& region) {
    return region.file.ends_with(row["header"]) && source.is_pytorch(region.file);
  });
  const auto end = tokens.partner(body_of(tokens, row["class"]));
  if (end == Tokens::kNone) return;
  edits.insert_before(tokens[end],
                      base::format("public: template <class Old = ::__nvcc_guard_old_torch> {} ",
                                   base::replace_all(row["member"], "@", name)));
}

class PytorchMembers : public repair::Hook {
  void inspect(const repair::Repair& repair, repair::Review& review) const override {
    const auto* source = review.pytorch_source();
    if (source == nullptr) return;
    const auto& tokens = source->program();
    for (const auto at : tokens.named("lazyInitCUDA")) {
      if (gives_state(tokens, at) && !source->pytorch_has(kGetState))
        review.add({&repair.rules.front(), "", std::string(kGetState), tokens.site_of(at)});
    }
  }

  void edit_text(const repair::Use& use, const rewrite::Source& source,
                 rewrite::Edits& edits) const override {
    for (const auto& row : base::read_table("pytorch_members")) {
      for (const auto& name : base::split(row["names"], " ")) {
        const auto wants = [&](const repair::Fix* fix) {
          return fix->value == name ||
                 fix->subject == base::format("at::{}::{}", row["class"], name);
        };
        if (base::any_of(use.fixes, wants)) add_member(row, name, source, edits);
      }
    }
  }
};

}  // namespace

const repair::Hook& pytorch_members_hook() {
  static const PytorchMembers kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
