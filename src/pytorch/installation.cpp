#include "installation.hpp"

#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/process.hpp"
#include "python_text.hpp"

namespace nvcc_guard::pytorch {
namespace {

// The working folder leaves the path, so that none of the project's files is run.
constexpr std::string_view kQuestion =
    "import sys; sys.path[:] = filter(None, sys.path); import importlib.util, sysconfig; "
    "print(importlib.util.find_spec('torch').origin); "
    "print(sysconfig.get_config_var('CXX') or 'c++')";

// From the first `opening` to the `closing` that follows it.
std::string_view part_of(std::string_view text, std::string_view opening,
                         std::string_view closing) {
  const auto start = base::find(text, opening);
  if (start == kNotFound) return "";
  text.remove_prefix(start + opening.size());
  return text.substr(0, text.find(closing));
}

// Of a line such as `cuda: Optional[str] = '13.0'`.
std::string assigned_string(const std::vector<Line>& lines, std::string_view name) {
  for (const auto& line : lines) {
    const auto literals = string_literals(line.text);
    if (base::leading_word(line.text) == name && !literals.empty()) return literals.front();
  }
  return "";
}

Strings answer_of(const base::Command& command) {
  try {
    const auto answer = base::run_and_capture(command);
    return answer.status.ok() ? base::split(answer.output, "\r\n") : Strings{};
  } catch (const base::Error&) {
    return {};
  }
}

}  // namespace

bool Installation::checks_toolkit() const {
  return base::contains(builder, "_check_cuda_version(");
}

Strings Installation::known_targets() const {
  auto known = string_literals(part_of(builder, "supported_arches = [", "]"));
  if (known.empty()) return known;
  for (const auto& name : string_literals(part_of(builder, "named_arches = ", "])"))) {
    if (!name.empty() && !base::is_digit(name.front())) known.push_back(name);
  }
  if (base::contains(builder, "_arch_list == \"native\"")) known.emplace_back("native");
  return known;
}

// A row is `'12.4': ((6, 0, 0), (14, 0)),`.
std::optional<std::int64_t> Installation::first_refused_compiler(arch::Version toolkit) const {
  const auto table =
      part_of(builder,
              compiler.starts_with("clang") ? "\nCUDA_CLANG_VERSIONS" : "\nCUDA_GCC_VERSIONS", "}");
  const auto row = part_of(table, '\'' + toolkit.text() + "':", "\n");
  const auto last = row.rfind('(');
  return last == kNotFound ? std::nullopt
                           : base::to_integer(base::leading_word(row.substr(last + 1)));
}

std::optional<Installation> find_installation(Strings python,
                                              const base::Environment& environment) {
  if (python.empty()) return std::nullopt;
  base::append(python, {"-c", std::string(kQuestion)});
  const auto answer = answer_of({python, environment});
  // A sitecustomize may print too.
  if (answer.size() < 2) return std::nullopt;
  const auto folder = base::folder_of(answer[answer.size() - 2]);
  const auto facts = base::read_file(base::join_path(folder, "version.py"));
  auto builder = base::read_file(base::join_path(folder, "utils/cpp_extension.py"));
  if (!facts || !builder) return std::nullopt;
  const auto lines = code_lines(*facts);
  const auto version = arch::Version::parse(assigned_string(lines, "__version__"));
  if (!version) return std::nullopt;
  const auto compiler = base::split(environment.find("CXX").value_or(answer.back()), " ");
  return Installation{*version, arch::Version::parse(assigned_string(lines, "cuda")),
                      !assigned_string(lines, "hip").empty(),
                      compiler.empty() ? "" : compiler.front(), std::move(*builder)};
}

}  // namespace nvcc_guard::pytorch
