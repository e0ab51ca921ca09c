// Thrust and CUB bring libcu++ since CUDA 12.0, and with it a global namespace named cuda.
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/rewrite/names.hpp"
#include "syntax.hpp"

namespace nvcc_guard::repairs {
namespace cccl {
namespace {

// In the order of the record.
enum RuleIndex : std::size_t { kQualify, kQualifyInToolkit, kRename };

bool is_in_thrust(const Tokens& tokens, std::size_t at) {
  return base::has(base::split(namespace_of(tokens, at), ":"), "thrust");
}

// For a token of the toolkit's. Thrust has a namespace of that name too.
bool means_global(const Tokens& tokens, std::size_t at) {
  if (tokens[at - 1] == "namespace" && tokens[at - 2] != "using")
    return namespace_of(tokens, at).empty();
  if (tokens[at - 1] == "::")
    return rewrite::qualifier_of(tokens, at) == "::" || tokens[at + 2] == "std";
  return (tokens[at + 1] == "::" || tokens[at - 1] == "namespace") &&
         (tokens[at + 2] == "std" || !is_in_thrust(tokens, at));
}

// The namespaces that have one of this name, and that a using-directive names.
Strings own_homes(const Tokens& tokens, std::string_view name) {
  Strings homes;
  for (const auto at : rewrite::declarations_of(tokens, name)) {
    const auto home = namespace_of(tokens, at);
    const auto innermost = home.substr(home.rfind(':') + 1);
    const auto is_directive = [&](std::size_t use) {
      const auto first = start_of_name(tokens, use);
      return tokens[first - 1] == "namespace" && tokens[first - 2] == "using" &&
             tokens[use + 1] == ";";
    };
    if (tokens[at - 1] == "namespace" && base::any_of(tokens.named(innermost), is_directive))
      base::add_unique(homes, home);
  }
  return homes;
}

// What the name meant before the toolkit had two of them. Empty if that is in doubt.
std::string old_meaning(const Tokens& tokens, std::size_t at) {
  const auto name = tokens[at];
  if (tokens[at + 1] == "::" && tokens[at + 2] == "std") return base::format(" ::{}", name);
  const auto homes = own_homes(tokens, name);
  if (homes.size() == 1 && homes.front() != "thrust")
    return base::format(" ::{}::{}", homes.front(), name);
  if (homes.size() > 1 || !rewrite::uses_namespace(tokens, "thrust")) return "";
  return name == "cub" ? " ::cub" : " ::thrust::cuda";
}

bool is_own_global(const Tokens& tokens, std::size_t at) {
  return tokens.parent(at) == kNone && rewrite::is_declaration(tokens, at);
}

// The program has another thing of that name, or a name in a global namespace cuda of its own.
bool clashes_globally(const repair::Match& match) {
  const auto& tokens = match.tokens();
  const auto is_other = [&](std::size_t at) {
    return is_own_global(tokens, at) && tokens[at + 1] != "{";
  };
  const auto is_class = [&](std::size_t at) {
    return is_own_global(tokens, at) && tokens[at - 1] != "namespace";
  };
  const auto is_inside = [&](std::size_t at) { return namespace_of(tokens, at) == "cuda"; };
  const auto& diagnostic = match.diagnostic;
  const auto& uses = tokens.named("cuda");
  if (base::contains_word(diagnostic.message, "cuda") &&
      (base::any_of(uses, is_other) || base::any_of(uses, is_class)))
    return true;
  return (diagnostic.kind == diag::Kind::Ambiguous ||
          diagnostic.kind == diag::Kind::Redefinition) &&
         base::any_of(rewrite::declarations_of(tokens, diagnostic.subject), is_inside);
}

// In a global namespace cuda of the program's own, a plain std now means libcu++'s.
bool finds_other_std(const repair::Match& match) {
  const auto& tokens = match.tokens();
  const auto& diagnostic = match.diagnostic;
  return diagnostic.scope == "cuda::std" &&
         base::any_of(tokens.on_line(diagnostic.file, diagnostic.line, "std"), [&](std::size_t at) {
           return tokens[at - 1] != "::" && (namespace_of(tokens, at) + ':').starts_with("cuda:");
         });
}

void rename_namespace(const rewrite::Source& source, rewrite::Edits& edits) {
  const Tokens tokens(source.regions(),
                      [&](const plan::Region& region) { return !source.is_program(region); });
  for (const auto at : tokens.named("cuda")) {
    if (means_global(tokens, at)) edits.insert_before(tokens[at], std::string(repair::kShimPrefix));
  }
  const auto& program = source.program();
  for (const auto at : program.named("cuda")) {
    if (program[at + 1] == "::" && program[at + 2] == "std")
      edits.insert_before(program[at], std::string(repair::kShimPrefix));
  }
}

// A header that comes after the program's directive.
void qualify_in_toolkit(const repair::Use& use, const rewrite::Source& source,
                        rewrite::Edits& edits) {
  const auto tokens = source.tokens_of(rewrite::Owner::Toolkit);
  for (const auto* fix : use.fixes) {
    if (fix->rule != &use.repair.rules[kQualifyInToolkit]) continue;
    for (const auto at : tokens.named(fix->subject)) {
      if (tokens[at - 1] != "::" && tokens[at + 1] == "::" &&
          tokens.region(at).file == fix->value && tokens[at - 1] != "namespace" &&
          means_global(tokens, at))
        edits.insert_before(tokens[at], " ::");
    }
  }
}

class CudaNamespace : public repair::Hook {
  void match(const repair::Match& match) const override {
    const auto& rules = match.rule.repair->rules;
    const auto& source = match.source();
    if (match.rule.trigger.subjects.empty()) {
      if (clashes_globally(match) || finds_other_std(match))
        match.review.add({&rules[kRename], "cuda"});
      return;
    }
    if (base::contains(match.diagnostic.excerpt, "stub.c:")) return;
    if (source.owner_of(match.diagnostic.file) == rewrite::Owner::Toolkit)
      return match.review.add({&rules[kQualifyInToolkit], match.name, match.diagnostic.file});
    const auto& tokens = match.tokens();
    for (const auto at : match.uses()) {
      const bool is_namespace = tokens[at + 1] == "::" ||
                                (tokens[at + 1] == ";" && !tokens.is_name(at - 2)) ||
                                tokens[at - 2] == "using";
      const auto meaning = is_namespace && tokens[at - 1] != "::" ? old_meaning(tokens, at) : "";
      if (!meaning.empty()) match.add_at(at, meaning);
    }
  }

  void edit_text(const repair::Use& use, const rewrite::Source& source,
                 rewrite::Edits& edits) const override {
    const auto has = [&](std::size_t index) {
      return base::any_of(use.fixes,
                          [&](const auto* fix) { return fix->rule == &use.repair.rules[index]; });
    };
    if (has(kRename)) return rename_namespace(source, edits);
    if (has(kQualifyInToolkit)) qualify_in_toolkit(use, source, edits);
  }
};

}  // namespace
}  // namespace cccl

const repair::Hook& cuda_namespace_hook() {
  static const cccl::CudaNamespace kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
