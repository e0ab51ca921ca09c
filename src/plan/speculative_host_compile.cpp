#include "nvcc_guard/plan/speculative_host_compile.hpp"

#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/plan/msvc.hpp"

namespace nvcc_guard::plan {
namespace {

constexpr std::string_view kLabel = "\nfatbinData:\n";

struct Embedded {
  std::string directives;
  // The rest, less the array's size, which nothing but debug information uses.
  std::string frame;
};

Embedded take_apart(std::string_view text) {
  constexpr std::string_view kLineEnd = "\\n\"\n";
  Embedded parts;
  while (!text.empty()) {
    const auto line = base::take_line(text);
    if (line.starts_with("\".quad ") && line.ends_with(kLineEnd)) {
      parts.directives.append(line.substr(1, line.size() - 1 - kLineEnd.size())) += '\n';
    } else if (!base::contains(line, " fatbinData[")) {
      parts.frame += line;
    }
  }
  return parts;
}

}  // namespace

void add_speculative_host_compile(Unit& unit, const std::string& folder) {
  auto& steps = unit.steps;
  const auto packs = std::find_if(steps.begin(), steps.end(),
                                  [](const Step& step) { return step.tool == Tool::Fatbinary; });
  if (packs == steps.end() || is_msvc(steps.back()) || steps.back().input(".cudafe1.cpp").empty() ||
      packs->outputs.size() != 1)
    return;
  auto step = *packs;
  step.tool = Tool::SpeculativeHostCompile;
  step.echo.clear();
  std::erase_if(step.arguments,
                [](const std::string& word) { return word.starts_with("--image"); });
  step.rename(packs->outputs.front(),
              base::join_path(folder, base::file_name(packs->outputs.front())));
  step.inputs = steps.back().inputs;
  std::erase(step.inputs, packs->outputs.front());
  steps.insert(steps.end() - 1, step);
}

std::optional<std::string> with_fat_binary(std::string_view assembly, std::string_view empty,
                                           std::string_view real) {
  const auto placeholder = take_apart(empty);
  const auto wanted = take_apart(real);
  const auto old_text = std::string(kLabel) + placeholder.directives;
  const auto at = base::find(assembly, old_text);
  if (at == std::string_view::npos || placeholder.directives.empty() ||
      placeholder.frame != wanted.frame)
    return std::nullopt;
  return std::string(assembly.substr(0, at))
      .append(kLabel)
      .append(wanted.directives)
      .append(assembly.substr(at + old_text.size()));
}

}  // namespace nvcc_guard::plan
