#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/table.hpp"
#include "nvcc_guard/compat/survey.hpp"
#include "text_edits.hpp"

namespace nvcc_guard::compat {
namespace {

bool configures_headers(std::string_view name, Language language) {
  static const auto kMacros = base::read_table("configuration_macros");
  return base::any_of(kMacros, [&](const base::Row& row) {
    return base::matches(row[0], name) && (row[1].empty() || language != Language::Cuda);
  });
}

bool is_of_cccl(const plan::Region& region) {
  return base::contains(region.file, "/thrust/") || base::contains(region.file, "/cub/");
}

}  // namespace

Names early_macros(const std::string& text_with_macros, const Surroundings& surroundings) {
  const auto regions = plan::regions_of(text_with_macros);
  const auto folders = foreign_folders(regions, surroundings);
  const bool has_cccl = base::any_of(regions, is_of_cccl);
  std::map<std::string, std::string> values;
  bool in_program = false;
  for (const auto& region : regions) {
    const bool foreign = is_foreign(region, folders);
    // The old toolkit brought the headers in about here.
    if (in_program && foreign && (!has_cccl || is_of_cccl(region))) break;
    if (foreign || region.system_header || region.file.starts_with('<')) continue;
    // The first region only names the source; forced includes follow it.
    in_program = in_program || !region.text.empty();
    for (auto rest = region.text; !rest.empty();) {
      const auto line = base::trim(base::take_line(rest));
      const auto words = line.starts_with('#') ? base::split(line, " ") : Strings{};
      if (words.size() < 2 || !configures_headers(words[1], surroundings.language)) continue;
      if (words[0] == "#undef") values.erase(words[1]);
      if (words[0] == "#define")
        values[words[1]] = base::join({words.begin() + 2, words.end()}, " ");
    }
  }
  Names arguments;
  for (const auto& [name, value] : values) arguments.insert(base::format("-D{}={}", name, value));
  return arguments;
}

}  // namespace nvcc_guard::compat
