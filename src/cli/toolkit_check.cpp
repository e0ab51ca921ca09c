#include "toolkit_check.hpp"

#include "api_names.hpp"
#include "chosen_toolkit.hpp"
#include "nvcc_guard/arch/catalogue.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/table.hpp"
#include "nvcc_guard/cli/subcommands.hpp"
#include "nvcc_guard/exec/shims.hpp"
#include "nvcc_guard/repairs/registry.hpp"
#include "nvcc_guard/toolkit/locate.hpp"
#include "page.hpp"

namespace nvcc_guard::cli {
namespace {

using toolkit::Candidate;

// Something to add to a table.
struct Gap {
  std::string title;
  std::string table;
  Strings items{};
};

Candidate toolkit_named(const std::string& word, const std::vector<Candidate>& all,
                        const config::Settings& settings, const base::Environment& environment) {
  for (const auto& one : all) {
    if (one.toolkit.version.text() == word) return one;
  }
  if (arch::Version::parse(word) && !base::status(word))
    throw base::Error(base::format("CUDA {} is not installed; give the path of its nvcc", word));
  const auto nvcc = toolkit::locate({"", word.empty() ? settings.nvcc : word}, {}, environment);
  auto facts = toolkit::probe(nvcc, environment);
  if (!facts) throw base::Error(base::format("{} is of no use: {}", nvcc, facts.failure().reason));
  return {nvcc, std::move(*facts)};
}

std::optional<Candidate> newest_before(arch::Version version, const std::vector<Candidate>& all) {
  std::optional<Candidate> best;
  for (const auto& one : all) {
    if (one.toolkit.version < version && (!best || best->toolkit.version < one.toolkit.version))
      best = one;
  }
  return best;
}

Strings targets_only_in(const std::vector<arch::Arch>& one, const std::vector<arch::Arch>& other) {
  Strings names;
  for (const auto& target : one) {
    if (!base::has(other, target)) names.push_back("sm_" + target.text());
  }
  return names;
}

std::vector<Gap> gaps_in_commands(const toolkit::Toolkit& toolkit) {
  const auto listed = arch::supported_by(toolkit.version);
  Strings options;
  for (const auto& option : toolkit.new_options) options.push_back("--" + option.long_name);
  return {
      {"New targets", "db/architectures.table", targets_only_in(toolkit.architectures, listed)},
      {"Dropped targets", "db/architectures.table", targets_only_in(listed, toolkit.architectures)},
      {"New options", "db/nvcc_options.table", options},
      {"Lost abilities", "the lockstep repair",
       toolkit.assembles_lockstep ? Strings{} : Strings{"ptxas refuses PTX for lockstep warps"}}};
}

// Patterns for the names whose loss is repaired or explained.
Strings known_names() {
  Strings patterns;
  for (const auto& repair : repairs::registry().repairs()) {
    for (const auto& rule : repair.rules) {
      if (base::has(rule.trigger.kinds, diag::Kind::Undeclared))
        base::append(patterns, rule.trigger.subjects);
    }
  }
  for (const auto& row : base::read_table("advice")) {
    if (base::contains(row["kind"], "undeclared"))
      base::append(patterns, base::split(row["subjects"], " "));
  }
  return patterns;
}

// Those that both have, since a toolkit may be installed without its libraries.
Strings common_headers(const Candidate& one, const Candidate& other) {
  Strings headers;
  for (const auto& row : base::read_table("api_headers")) {
    const auto has_it = [&](const Candidate& toolkit) {
      return base::is_regular_file(base::join_path(toolkit.toolkit.header_folder, row["header"]));
    };
    if (has_it(one) && has_it(other)) headers.emplace_back(row["header"]);
  }
  return headers;
}

std::vector<Gap> gaps_in_names(const ApiNames& before, const ApiNames& after) {
  Gap removed{"Removed names", "db/renamed.table, db/advice.table or a repair"};
  const auto known = known_names();
  const auto is_unknown = [&](const std::string& name) {
    return !after.macros.contains(name) && !base::any_of(known, [&](const std::string& pattern) {
      return diag::fits_name(name, pattern);
    });
  };
  auto old_names = before.declared;
  for (const auto& [name, types] : before.parameters) old_names.insert(name);
  for (const auto& name : old_names) {
    if (!after.declared.contains(name) && is_unknown(name)) removed.items.push_back(name);
  }
  for (const auto& field : before.fields) {
    if (after.declared.contains(field.first) && !after.fields.contains(field) &&
        is_unknown(field.second))
      removed.items.push_back(field.first + "::" + field.second);
  }
  Gap changed{"Changed calls", "db/changed_calls.table"};
  const auto rows = base::read_table("changed_calls");
  for (const auto& [name, types] : before.parameters) {
    const auto now = after.parameters.find(name);
    if (now == after.parameters.end() || now->second == types) continue;
    const auto is_adapted = [&, &function = name, count = types.size()](const base::Row& row) {
      return row["function"] == function && row["arguments"] == std::to_string(count);
    };
    if (!base::any_of(rows, is_adapted))
      changed.items.push_back(base::format("{}({}) now takes ({})", name, base::join(types, ", "),
                                           base::join(now->second, ", ")));
  }
  return {removed, changed};
}

}  // namespace

int check_toolkit(const Strings& words, const base::Environment& environment) {
  const auto settings = settings_to_inspect(environment);
  const auto all = toolkits_at_hand(settings, environment);
  const auto newer = toolkit_named(words.empty() ? "" : words[0], all, settings, environment);
  const auto older = words.size() > 1 ? toolkit_named(words[1], all, settings, environment)
                                      : newest_before(newer.toolkit.version, all);
  Page page(environment);
  page.heading(base::format("CUDA {}, at {}", newer.toolkit.version.text(), newer.nvcc));
  auto gaps = gaps_in_commands(newer.toolkit);
  if (older) {
    const auto headers = common_headers(newer, *older);
    const auto names_of = [&](const Candidate& one) {
      return read_api_names(one.nvcc, {one.toolkit.include_folders, exec::shim_folder()}, headers,
                            environment);
    };
    const auto before = names_of(*older);
    page.line(
        base::format("Compared with {} of CUDA {}, in {}.", counted(before.declared.size(), "name"),
                     older->toolkit.version.text(), base::join(headers, ", ")),
        2);
    base::append(gaps, gaps_in_names(before, names_of(newer)));
  } else {
    page.line({"Its names were not checked, since no older toolkit is installed to compare it "
               "with; \"nvcc-guard toolkit install\" adds one.",
               Tone::Warning},
              2);
  }
  std::erase_if(gaps, [](const Gap& gap) { return gap.items.empty(); });
  for (const auto& gap : gaps) {
    page.heading(base::format("{}, for {}", gap.title, gap.table));
    for (const auto& item : gap.items) page.line(item, 2);
  }
  if (gaps.empty()) page.heading("The tables know all that was checked");
  page.print();
  return gaps.empty() ? 0 : 1;
}

}  // namespace nvcc_guard::cli
