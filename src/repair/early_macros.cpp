#include "early_macros.hpp"

#include "nvcc_guard/base/format.hpp"

namespace nvcc_guard::repair {
namespace {

using Macros = std::map<std::string, std::string>;

bool configures_headers(std::string_view name, bool after_library) {
  static const auto kMacros = base::read_table("configuration_macros");
  return base::any_of(kMacros, [&](const base::Row& row) {
    return base::matches(row["macro"], name) && (row["only"].empty() || !after_library);
  });
}

void read_directives(std::string_view text, bool after_library, Macros& macros) {
  while (!text.empty()) {
    const auto line = base::trim(base::take_line(text));
    const auto words = line.starts_with('#') ? base::split(line, " ") : Strings{};
    if (words.size() < 2 || !configures_headers(words[1], after_library)) continue;
    if (words[0] == "#undef") macros.erase(words[1]);
    if (words[0] == "#define") macros[words[1]] = base::join({words.begin() + 2, words.end()}, " ");
  }
}

}  // namespace

bool includes_headers_early(const Fix& fix) {
  return !fix.rule->action.include.empty() || fix.rule->action.shim_includes;
}

Strings early_macros(std::string text_with_macros, const RepairContext& context) {
  const rewrite::Source source(std::move(text_with_macros), context.folders());
  const bool has_cccl = source.uses_toolkit("/thrust/") || source.uses_toolkit("/cub/");
  Macros given;
  Macros own;
  bool in_program = false;
  bool after_library = context.input == Input::Cuda;
  for (const auto& region : source.regions()) {
    const auto owner = source.owner_of(region.file);
    const bool of_cccl =
        base::contains(region.file, "/thrust/") || base::contains(region.file, "/cub/");
    // The old toolkit brought the headers in about here.
    if (in_program && owner == rewrite::Owner::Toolkit && (!has_cccl || of_cccl)) break;
    if (region.file.starts_with('<')) {
      read_directives(region.text, false, given);
    } else if (owner == rewrite::Owner::User) {
      // The first region only names the source; forced includes follow it.
      in_program = in_program || !region.text.empty();
      read_directives(region.text, after_library, own);
    } else if (in_program) {
      after_library = true;
    }
  }
  Strings arguments;
  for (const auto& [name, value] : own) {
    if (!given.contains(name))
      base::append(arguments,
                   {base::format("-D{}={}", name, value), "-D__NVCC_GUARD_EARLY_" + name});
  }
  return arguments;
}

}  // namespace nvcc_guard::repair
