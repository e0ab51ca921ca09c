#include "link_inputs.hpp"

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/process.hpp"

namespace nvcc_guard::repairs {
namespace {

// Empty where the linker would take a shared library.
std::string archive_named(std::string_view library, const Strings& command) {
  for (auto word = command.begin(); word != command.end(); ++word) {
    if (!word->starts_with("-L")) continue;
    const auto folder = *word == "-L" && word + 1 != command.end() ? *(word + 1) : word->substr(2);
    const auto stem = base::format("{}/lib{}", folder, library);
    if (base::status(stem + ".so")) break;
    if (base::status(stem + ".a")) return stem + ".a";
  }
  return "";
}

}  // namespace

void replace_link_inputs(
    Strings& command,
    const std::function<std::optional<std::string>(const std::string&)>& replace) {
  for (std::size_t index = 1; index < command.size(); ++index) {
    auto& word = command[index];
    const auto path = word.starts_with("-l") ? archive_named(word.substr(2), command) : word;
    const bool is_input = !path.starts_with('-') && !base::contains(base::file_name(path), ".so");
    if (!is_input || command[index - 1] == "-o" || !base::is_regular_file(path)) continue;
    word = replace(path).value_or(word);
  }
}

base::Captured result_of_helper(const Strings& words) {
  auto environment = base::Environment::current();
  environment.unset("LD_PRELOAD");
  environment.set("LC_ALL", "C");
  return base::run_and_capture({words, environment});
}

std::optional<std::string> output_of_helper(const Strings& words) {
  const auto result = result_of_helper(words);
  return result.status.ok() ? std::optional(result.output) : std::nullopt;
}

bool run_helper(const Strings& words) { return output_of_helper(words).has_value(); }

}  // namespace nvcc_guard::repairs
