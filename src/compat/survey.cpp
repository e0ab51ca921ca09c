#include "nvcc_guard/compat/survey.hpp"

#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/table.hpp"
#include "nvcc_guard/compat/ptx.hpp"

namespace nvcc_guard::compat {
namespace {

const std::vector<base::Row>& intrinsics() {
  static const auto kRows = base::read_table("warp_intrinsics");
  return kRows;
}

bool is_reserved(std::string_view name) { return name.starts_with("__"); }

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

template <class Items>
bool lacks_any(const Survey& now, const Survey& before, Items Survey::File::*member) {
  return base::any_of(before.files, [&](const auto& entry) {
    const Items& old_items = entry.second.*member;
    const auto found = now.files.find(entry.first);
    // The toolkit's headers include different system headers for different targets.
    if (found == now.files.end()) return !entry.second.system_header && !old_items.empty();
    const Items& items = found->second.*member;
    return !std::includes(items.begin(), items.end(), old_items.begin(), old_items.end());
  });
}

template <class Items>
void sort_uniquely(Items& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace

bool is_foreign(const plan::Region& region, const Strings& folders) {
  return base::any_of(folders,
                      [&](const auto& folder) { return base::is_inside(region.file, folder); });
}

bool Survey::lacks_code_of(const Survey& before) const {
  return lacks_any(*this, before, &File::lines);
}

bool Survey::differs_from(const Survey& before) const {
  return lacks_any(*this, before, &File::texts);
}

Survey survey(const std::vector<plan::Region>& regions, const Strings& foreign_folders) {
  Survey result;
  for (const auto& region : regions) {
    if (region.opened && region.file.ends_with("util_device.cuh")) result.uses_cub = true;
    if (is_foreign(region, foreign_folders)) continue;
    result.uses_maskless = result.uses_maskless || uses_maskless(region);
    result.reads_ptx_version =
        result.reads_ptx_version || base::contains_word(region.text, "ptxVersion");
    auto& file = result.files[region.file];
    if (region.opened) file.system_header = region.system_header;
    auto number = region.first_line;
    for (auto rest = region.text; !rest.empty(); ++number) {
      const auto line = base::trim(base::take_line(rest));
      if (line.empty()) continue;
      file.lines.push_back(number);
      file.texts.push_back(std::hash<std::string_view>()(line) + static_cast<std::size_t>(number));
    }
  }
  for (auto& [name, file] : result.files) {
    sort_uniquely(file.lines);
    sort_uniquely(file.texts);
  }
  return result;
}

bool names_maskless_intrinsic(std::string_view diagnostics) {
  return base::any_of(intrinsics(), [&](const base::Row& row) {
    return is_reserved(row[0]) ? base::contains_word(diagnostics, row[0])
                               : base::contains(diagnostics, '"' + std::string(row[0]) + '"');
  });
}

bool deprecates_maskless_intrinsic(std::string_view diagnostics) {
  return base::any_of(base::split(diagnostics, "\n"), [](const std::string& line) {
    return base::contains(line, "was declared deprecated") && base::contains(line, "_sync()") &&
           names_maskless_intrinsic(line);
  });
}

Strings maskless_calls(std::string_view source) {
  const auto code = without_comments(source);
  Strings names;
  for (const auto& row : intrinsics()) {
    if (is_reserved(row[0]) && calls(code, row[0])) names.emplace_back(row[0]);
  }
  return names;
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
