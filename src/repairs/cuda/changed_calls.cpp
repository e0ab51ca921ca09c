// Calls whose parameters differ between toolkits.
#include "forwarded_calls.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/repair/hook.hpp"
#include "nvcc_guard/rewrite/names.hpp"

namespace nvcc_guard::repairs {
namespace {

using repair::kShimPrefix;
using rewrite::Tokens;

// A name as the toolkit's macros leave it: cuMemAdvise_v2_ptsz.
struct Spelling {
  std::string_view function;
  std::string_view stream_suffix;

  explicit Spelling(std::string_view name) : function(name) {
    if (function.ends_with("_ptsz")) stream_suffix = "_ptsz";
    function = function.substr(0, function.find('_'));
  }
};

// Of db/changed_calls.table.
std::vector<const base::Row*> rows_for(std::string_view function, arch::Version version) {
  static const auto kRows = base::read_table("changed_calls");
  std::vector<const base::Row*> rows;
  for (const auto& row : kRows) {
    if (row["function"] != function || version < *arch::Version::parse(row["from"])) continue;
    if (row["until"].empty() || version < *arch::Version::parse(row["until"])) rows.push_back(&row);
  }
  return rows;
}

// For the call that begins at this token. Null if it needs none.
const base::Row* row_for(const Tokens& tokens, std::size_t name, arch::Version version) {
  for (const auto* row : rows_for(Spelling(tokens[name]).function, version)) {
    if (std::to_string(tokens.separators(name + 1).size() - 1) == (*row)["arguments"]) return row;
  }
  return nullptr;
}

std::optional<rewrite::Spelling> spelling_of(const base::Row& row) {
  if (row["becomes"].find_first_of("@:") != kNotFound) return std::nullopt;
  Strings arguments;
  while (std::to_string(arguments.size()) != row["arguments"])
    arguments.push_back(base::format("${}", arguments.size() + 1));
  // The toolkit's own macros add the suffix for per-thread streams.
  const auto call = base::replace_all(base::replace_all(row["becomes"], "$s", ""), ",", ", ");
  return rewrite::Spelling{base::format("{}({})", row["function"], base::join(arguments, ", ")),
                           base::replace_all(call, "$0", row["function"])};
}

// C has no overloads, and its builtins can tell a struct from a number.
std::pair<std::string, std::string> conversion(std::string_view name, repair::Input input) {
  if (input != repair::Input::C) return {base::format("{}{}(", kShimPrefix, name), ")"};
  return {
      "__extension__({__auto_type __given=(",
      base::format(");__builtin_choose_expr(__builtin_classify_type(__given)==12,{0}{1}_of_struct,"
                   "{0}{1}_of_number)(__given);}})",
                   kShimPrefix, name)};
}

std::string pattern_for(std::string_view name, std::string_view pattern) {
  auto text = base::replace_all(pattern, "$0", name);
  text = base::replace_all(text, "$s", Spelling(name).stream_suffix);
  return base::replace_all(text, "@", kShimPrefix);
}

// The names, as they are spelt, of the changed functions that a template passes its arguments to.
Strings forwarded_to(const Tokens& tokens, arch::Version version) {
  Strings names;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].starts_with("cu") && !rows_for(Spelling(tokens[at]).function, version).empty() &&
        is_forwarded_call(tokens, at))
      base::add_unique(names, std::string(tokens[at]));
  }
  return names;
}

// The text between two arguments takes the place of the comma or bracket that is there.
void apply_pattern(const Tokens& tokens, std::size_t name, rewrite::Edits& edits,
                   std::string_view pattern, repair::Input input) {
  const auto text = pattern_for(tokens[name], pattern);
  std::string_view rest = text;
  std::string closing;
  edits.replace(tokens[name], "");
  for (const auto separator : tokens.separators(name + 1)) {
    const auto argument = std::min(rest.find('$'), rest.size());
    auto between = std::exchange(closing, "").append(rest.substr(0, argument));
    rest.remove_prefix(std::min(argument + 1, rest.size()));
    rest.remove_prefix(base::leading_word(rest).size());
    if (rest.starts_with(':')) {
      const auto end = rest.find_first_of(",)");
      const auto [opening, ending] = conversion(rest.substr(1, end - 1), input);
      between += opening;
      closing = ending;
      rest.remove_prefix(end);
    }
    edits.replace(tokens[separator], between);
  }
}

// With its types named, make_pair took const references, and now takes rvalues. Each argument is
// copied to its type, which leaves the pair's type and a valid call's meaning as they are.
void copy_arguments(const Tokens& tokens, std::size_t name, rewrite::Edits& edits) {
  const auto open = rewrite::arguments_of(tokens, name);
  const auto separators = tokens.separators(open);
  for (std::size_t index = 0; index + 1 < separators.size(); ++index) {
    if (tokens[separators[index + 1] - 1] == "...") return;
    edits.insert_after(
        tokens[separators[index]],
        base::format("{}copy<{}, {} >(", kShimPrefix, index, tokens.spelling(name + 2, open - 1)));
    edits.insert_before(tokens[separators[index + 1]], ")");
  }
}

// CUB's device-wide algorithms ended with a bool that made them synchronise and print. Returns the
// comma before one.
std::size_t debug_argument(const Tokens& tokens, std::size_t name) {
  const auto separators = tokens.separators(rewrite::arguments_of(tokens, name));
  if (separators.size() < 7) return Tokens::kNone;
  const auto comma = separators[separators.size() - 2];
  const auto last = tokens[comma + 1];
  const bool is_flag =
      last == "true" || last == "false" || base::contains(base::lower(last), "debug");
  return is_flag && comma + 2 == separators.back() ? comma : Tokens::kNone;
}

bool is_cubs_algorithm(const repair::Match& match, std::size_t name) {
  const auto& tokens = match.tokens();
  const auto type = name - 2;
  if (tokens[name - 1] != "::" || !tokens[type].starts_with("Device")) return false;
  const bool in_cub =
      rewrite::qualifier_of(tokens, type) == "cub" ||
      (rewrite::uses_namespace(tokens, "cub") && rewrite::means_nothing_own(tokens, type));
  return in_cub && match.source().toolkit_has(tokens[type]);
}

// The record tells the three kinds apart by the shims that they need.
enum class Change { Parameters, NamedTypes, DebugFlag };

Change change_of(const repair::Rule& rule) {
  if (rule.action.shim.empty()) return Change::DebugFlag;
  return rule.action.after.empty() ? Change::NamedTypes : Change::Parameters;
}

// Of the library that the function belongs to.
const repair::Rule* rule_for(const repair::Repair& repair, std::string_view function) {
  for (const auto& rule : repair.rules) {
    if (change_of(rule) == Change::Parameters &&
        base::matches(rule.trigger.subjects.front(), function))
      return &rule;
  }
  return nullptr;
}

class ChangedCalls : public repair::Hook {
  // In C++, CUDA 11's call still compiles, and no longer fails for a missing function. Newer code
  // may rely on that, so it is adapted only where the file shows that it expects the failure.
  void inspect(const repair::Repair& repair, repair::Review& review) const override {
    constexpr std::string_view kLookUp = "cudaGetDriverEntryPoint";
    const auto* source = review.source_with(kLookUp);
    if (source == nullptr) return;
    const auto& tokens = source->program();
    const auto is_old_look_up = [](const repair::Fix& fix) {
      return fix.subject == "cuGetProcAddress";
    };
    if (tokens.named("cudaErrorSymbolNotFound").empty() &&
        !base::any_of(review.known.fixes, is_old_look_up))
      return;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const bool is_call = Spelling(tokens[at]).function == kLookUp && tokens[at + 1] == "(";
      const auto* row = is_call ? row_for(tokens, at, review.context.toolkit.version) : nullptr;
      if (row != nullptr && rewrite::means_nothing_own(tokens, at))
        review.add({rule_for(repair, kLookUp), std::string(kLookUp), std::string((*row)["changed"]),
                    tokens.site_of(at)});
    }
  }

  void match(const repair::Match& match) const override {
    const auto& tokens = match.tokens();
    for (const auto at :
         rewrite::calls_on_line(tokens, match.diagnostic.file, match.diagnostic.line)) {
      if ((match.name.empty() || tokens[at] == match.name) && !rewrite::is_member(tokens, at))
        match_call(match, at);
    }
  }

  static void match_call(const repair::Match& match, std::size_t at) {
    const auto& tokens = match.tokens();
    const auto add = [&](const std::string& subject, std::string_view version) {
      match.review.add({&match.rule, subject, std::string(version), tokens.site_of(at)});
    };
    const auto qualifier = rewrite::qualifier_of(tokens, at);
    const auto change = change_of(match.rule);
    if (change == Change::DebugFlag && is_cubs_algorithm(match, at) &&
        debug_argument(tokens, at) != Tokens::kNone)
      add(base::format("cub::{}::{}", tokens[at - 2], tokens[at]), "");
    if (change == Change::NamedTypes && tokens[at + 1] == "<" &&
        (qualifier == match.scope || rewrite::means_nothing_own(tokens, at)))
      add(match.subject(), "");
    if (&match.rule != rule_for(*match.rule.repair, tokens[at])) return;
    const auto* row = row_for(tokens, at, match.context().toolkit.version);
    if (row == nullptr || (!qualifier.empty() && qualifier != "::")) return;
    if (rewrite::means_nothing_own(tokens, at) || is_declared_by_toolkit(match))
      return add(std::string((*row)["function"]), (*row)["changed"]);
    if (rewrite::is_declaration(tokens, at)) return;
    match.refuse(
        base::format("the parameters of {0} have changed, and the program has a {0} of its "
                     "own; if the toolkit's is meant, write ::{0}",
                     (*row)["function"]));
  }

  // The compiler blames the caller of the template, which may be anywhere.
  void give_way(const repair::Repair& repair, const repair::CompileFailure& failure,
                repair::Review& review) const override {
    const auto& context = review.context;
    if ((context.input != repair::Input::Cuda && context.input != repair::Input::Cxx) ||
        context.is_probe || !context.allows(repair) ||
        !diag::has_kind(failure.diagnostics, diag::Kind::BadCall))
      return;
    const auto version = context.toolkit.version;
    const auto& source = review.sources.source(failure.pipeline);
    for (const auto& name :
         source.uses_toolkit() ? forwarded_to(source.program(), version) : Strings{}) {
      const auto& row = *rows_for(Spelling(name).function, version).back();
      review.add(
          {rule_for(repair, name), std::string(row["function"]), std::string(row["changed"])});
    }
  }

  void edit_text(const repair::Use& use, const rewrite::Source& source,
                 rewrite::Edits& edits) const override {
    const auto is_for_file = [](const repair::Fix* fix) { return fix->site.name.empty(); };
    if (!base::any_of(use.fixes, is_for_file)) return;
    const auto version = use.context.toolkit.version;
    for (const auto& name : forwarded_to(source.program(), version)) {
      std::vector<std::pair<std::string, std::int64_t>> patterns;
      for (const auto* row : rows_for(Spelling(name).function, version))
        patterns.emplace_back(pattern_for(name, (*row)["becomes"]),
                              base::to_integer((*row)["arguments"]).value());
      adapt_forwarded_calls(source.program(), name, patterns, edits);
    }
  }

  // The compiler's notes name the function that it has tried.
  static bool is_declared_by_toolkit(const repair::Match& match) {
    const auto& related = match.diagnostic.related;
    const auto owner_is = [&](rewrite::Owner owner) {
      return base::any_of(related, [&](const diag::Location& place) {
        return match.source().owner_of(place.file) == owner;
      });
    };
    return match.uses().size() == 1 && owner_is(rewrite::Owner::Toolkit) &&
           !owner_is(rewrite::Owner::User);
  }

  void edit_site(const repair::Fix& fix, const Tokens& tokens, std::size_t at,
                 rewrite::Edits& edits, const repair::RepairContext& context) const override {
    const auto change = change_of(*fix.rule);
    if (change == Change::NamedTypes) copy_arguments(tokens, at, edits);
    if (const auto comma = change == Change::DebugFlag ? debug_argument(tokens, at) : Tokens::kNone;
        comma != Tokens::kNone)
      edits.erase(tokens, comma, comma + 1);
    if (const auto* row =
            change == Change::Parameters ? row_for(tokens, at, context.toolkit.version) : nullptr)
      apply_pattern(tokens, at, edits, (*row)["becomes"], context.input);
  }

  // A row that needs no shim is exact. For the others, the record has the C++ that today's
  // toolkits take.
  std::vector<rewrite::Spelling> exact_spellings(
      const repair::Fix& fix, const repair::RepairContext& context) const override {
    const auto change = change_of(*fix.rule);
    if (change == Change::NamedTypes) return Hook::exact_spellings(fix, context);
    if (change == Change::DebugFlag) {
      const auto in_cub = fix.subject.substr(fix.subject.find("::") + 2);
      return {{fix.subject + "($rest, $1)", fix.subject + "($rest)"},
              {in_cub + "($rest, $1)", in_cub + "($rest)"}};
    }
    std::vector<rewrite::Spelling> spellings;
    for (const auto* row : rows_for(fix.subject, context.toolkit.version)) {
      if (const auto spelling = spelling_of(*row)) {
        spellings.push_back(*spelling);
      } else if ((*row)["until"].empty() && context.input != repair::Input::C) {
        base::append(spellings, Hook::exact_spellings(fix, context));
      }
    }
    return spellings;
  }
};

}  // namespace

const repair::Hook& changed_calls_hook() {
  static const ChangedCalls kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
