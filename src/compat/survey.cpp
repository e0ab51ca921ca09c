#include "nvcc_guard/compat/survey.hpp"

#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/table.hpp"
#include "nvcc_guard/compat/ptx.hpp"

namespace nvcc_guard::compat {
namespace {

constexpr auto kNotFound = std::string_view::npos;

const std::vector<base::Row>& intrinsics() {
  static const auto kRows = base::read_table("warp_intrinsics");
  return kRows;
}

bool is_reserved(std::string_view name) { return name.starts_with("__"); }

bool is_foreign(const plan::Region& region, const Strings& folders) {
  return base::any_of(folders,
                      [&](const auto& folder) { return base::is_inside(region.file, folder); });
}

bool calls(std::string_view text, std::string_view name) {
  for (auto at = base::find_word(text, name); at != kNotFound;
       at = base::find_word(text, name, at + 1)) {
    const bool member = at > 0 && (text[at - 1] == '.' || text[at - 1] == '>');
    if (!member && base::trim(text.substr(at + name.size(), 8)).starts_with('(')) return true;
  }
  return false;
}

bool uses_maskless(const plan::Region& region) {
  return has_maskless_opcode(region.text) || base::any_of(intrinsics(), [&](const base::Row& row) {
           return (is_reserved(row[0]) || !region.system_header) && calls(region.text, row[0]);
         });
}

std::string with_other_names(std::string text) {
  constexpr std::string_view kPrefix = "__nvcc_guard_toolkit_";
  for (const auto& row : intrinsics()) {
    for (auto at = base::find_word(text, row[0]); at != kNotFound;
         at = base::find_word(text, row[0], at + 1)) {
      // Not in a message, nor in an opcode such as vote.any.
      const auto next = base::trim(std::string_view(text).substr(at + row[0].size(), 8));
      if (next.starts_with('(') && (at == 0 || text[at - 1] != '"')) text.insert(at, kPrefix);
    }
  }
  return text;
}

}  // namespace

bool Survey::lacks_code_of(const Survey& before) const {
  return base::any_of(before.files, [&](const auto& entry) {
    const auto& [name, old_file] = entry;
    const auto found = files.find(name);
    // The toolkit's headers include different system headers for different targets.
    if (found == files.end()) return !old_file.system_header && !old_file.lines.empty();
    const auto& lines = found->second.lines;
    return !std::includes(lines.begin(), lines.end(), old_file.lines.begin(), old_file.lines.end());
  });
}

Survey survey(const std::vector<plan::Region>& regions, const Strings& foreign_folders) {
  Survey result;
  for (const auto& region : regions) {
    if (region.opened && region.file.ends_with("util_device.cuh"))
      result.dispatches_on_ptx_target = true;
    if (is_foreign(region, foreign_folders)) continue;
    result.uses_maskless = result.uses_maskless || uses_maskless(region);
    auto& file = result.files[region.file];
    if (region.opened) file.system_header = region.system_header;
    auto number = region.first_line;
    for (auto rest = region.text; !rest.empty(); ++number) {
      if (!base::trim(base::take_line(rest)).empty()) file.lines.push_back(number);
    }
  }
  for (auto& [name, file] : result.files) {
    std::sort(file.lines.begin(), file.lines.end());
    file.lines.erase(std::unique(file.lines.begin(), file.lines.end()), file.lines.end());
  }
  return result;
}

bool names_maskless_intrinsic(std::string_view text) {
  return base::any_of(intrinsics(), [&](const base::Row& row) {
    return is_reserved(row[0]) ? base::contains_word(text, row[0])
                               : base::contains(text, '"' + std::string(row[0]) + '"');
  });
}

std::string rename_toolkit_intrinsics(const std::vector<plan::Region>& regions,
                                      const Strings& foreign_folders) {
  static const auto kHeaders = base::read_table("warp_headers");
  std::string result;
  for (const auto& region : regions) {
    const auto is_header = [&](const base::Row& row) {
      return base::matches(row[0], base::file_name(region.file));
    };
    result += region.marker;
    if (base::any_of(kHeaders, is_header) && is_foreign(region, foreign_folders)) {
      result += with_other_names(std::string(region.text));
    } else {
      result += region.text;
    }
  }
  return result;
}

}  // namespace nvcc_guard::compat
