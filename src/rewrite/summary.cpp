#include "nvcc_guard/rewrite/summary.hpp"

#include "nvcc_guard/base/table.hpp"
#include "nvcc_guard/rewrite/ptx.hpp"

namespace nvcc_guard::rewrite {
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
           return (is_reserved(row["name"]) || !region.system_header) &&
                  calls(region.text, row["name"]);
         });
}

template <class Items>
bool lacks_any(const SourceSummary& now, const SourceSummary& before,
               Items SourceSummary::File::*member) {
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

bool SourceSummary::lacks_code_of(const SourceSummary& before) const {
  return lacks_any(*this, before, &File::lines);
}

bool SourceSummary::differs_from(const SourceSummary& before) const {
  return lacks_any(*this, before, &File::texts);
}

SourceSummary summarise(const Source& source) {
  SourceSummary result;
  for (const auto& region : source.regions()) {
    if (region.opened && region.file.ends_with("util_device.cuh")) result.uses_cub = true;
    if (!source.is_program(region)) continue;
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

Strings maskless_calls(std::string_view source) {
  const auto code = without_comments(source);
  Strings names;
  for (const auto& row : intrinsics()) {
    if (is_reserved(row["name"]) && calls(code, row["name"])) names.emplace_back(row["name"]);
  }
  return names;
}

}  // namespace nvcc_guard::rewrite
