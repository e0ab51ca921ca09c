#include "options.hpp"

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/table.hpp"

namespace nvcc_guard::nvrtc {
namespace {

struct Match {
  const base::Row* row = nullptr;
  std::optional<std::string> value{};
};

Match match(const std::string& word) {
  static const auto kRows = base::read_table("nvrtc_options");
  const auto name = word.substr(0, word.find('='));
  for (const auto& row : kRows) {
    if (!base::contains(row["spellings"], name) ||
        !base::has(base::split(row["spellings"], " "), name))
      continue;
    return {&row, name == word ? std::nullopt : std::optional(word.substr(name.size() + 1))};
  }
  for (const auto& row : kRows) {
    if (row["value"] == "joined" && word.starts_with(row["spellings"].substr(0, 2)))
      return {&row, std::string(base::trim(word.substr(2)))};
  }
  return {};
}

}  // namespace

Options::Options(Strings words) : given(std::move(words)) {
  for (auto word = given.begin(); word != given.end(); ++word) {
    const auto first = word;
    auto [row, value] = match(*word);
    if (row != nullptr && !(*row)["value"].empty() && !value && word + 1 != given.end())
      value = *++word;
    if (row == nullptr || (*row)["role"] != "target") others.insert(others.end(), first, word + 1);
    all_known = all_known && row != nullptr;
    if (row == nullptr) continue;
    take_role((*row)["role"], value.value_or(""));
    base::append(for_ptxas, base::split((*row)["ptxas"], " "));
    if (!(*row)["ptxas"].empty() && value) for_ptxas.push_back(*value);
  }
}

void Options::take_role(std::string_view role, const std::string& value) {
  if (role == "target") target = value;
  if (role == "folder") folders.push_back(base::replace_all(value, "\"", ""));
  if (role == "include") directives += base::format("#include \"{}\"\n", value);
  if (role == "macro")
    directives += base::format("#define {}\n", base::replace_all(value, "=", " "));
  if (role == "rdc" && value == "true") for_ptxas.emplace_back("--compile-only");
  if (role == "ptxas") base::append(for_ptxas, base::split(value, ", "));
  gives_ir = gives_ir || role == "ir";
  records_lines = records_lines || role == "lines";
  // These could name files, and a line table has the times of the sources.
  all_known = all_known && (role != "ptxas" || value.find_first_of("/.") == kNotFound);
}

}  // namespace nvcc_guard::nvrtc
