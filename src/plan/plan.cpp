#include "nvcc_guard/plan/plan.hpp"

#include <array>

namespace nvcc_guard::plan {
namespace {

// Indexed by Tool. These are names in stats --json.
constexpr std::array<std::string_view, 12> kToolNames{
    "preprocess",   "cudafe++", "cicc",         "ptxas", "fatbinary", "head-start",
    "host-compile", "nvlink",   "dependencies", "copy",  "link",      "run"};

std::string with_ending(const Strings& paths, std::string_view ending) {
  for (const auto& path : paths) {
    if (path.ends_with(ending)) return path;
  }
  return "";
}

}  // namespace

std::string_view name_of(Tool tool) { return kToolNames.at(static_cast<std::size_t>(tool)); }

std::optional<Tool> tool_named(std::string_view name) {
  const auto index = std::find(kToolNames.begin(), kToolNames.end(), name) - kToolNames.begin();
  return base::has(kToolNames, name) ? std::optional(static_cast<Tool>(index)) : std::nullopt;
}

bool names_file(std::string_view word, std::string_view path) {
  if (!word.ends_with(path)) return false;
  word.remove_suffix(path.size());
  return word.empty() || word.ends_with('=');
}

std::optional<std::string> Step::option(std::string_view flag) const {
  std::optional<std::string> value;
  for (std::size_t index = 1; index < arguments.size(); ++index) {
    const auto& word = arguments[index];
    if (word == flag && index + 1 < arguments.size()) {
      value = arguments[index + 1];
    } else if (word.size() > flag.size() && word.starts_with(flag) && word[flag.size()] == '=') {
      value = word.substr(flag.size() + 1);
    }
  }
  return value;
}

void Step::rename(const std::string& from, const std::string& to) {
  for (auto* words : {&arguments, &inputs, &outputs}) {
    for (auto& word : *words) word = base::replace_all(word, from, to);
  }
}

void Step::rename_output(const std::string& from, const std::string& to) {
  for (auto* words : {&arguments, &inputs, &outputs}) {
    for (auto& word : *words) {
      if (names_file(word, from)) word.replace(word.size() - from.size(), from.size(), to);
    }
  }
}

std::string Step::input(std::string_view ending) const { return with_ending(inputs, ending); }

std::string Step::output(std::string_view ending) const { return with_ending(outputs, ending); }

const Pipeline* Unit::pipeline(std::string_view name) const {
  for (const auto& one : pipelines) {
    if (one.name == name) return &one;
  }
  return nullptr;
}

Strings Unit::results() const {
  Strings files;
  std::optional<std::string> product;
  for (const auto& step : steps) {
    if (step.tool == Tool::DependencyFilter) {
      base::append(files, step.outputs);
    } else if (step.tool != Tool::Preprocessor && !step.outputs.empty()) {
      product = step.outputs.front();
    }
  }
  if (product) files.push_back(*product);
  return files;
}

}  // namespace nvcc_guard::plan
