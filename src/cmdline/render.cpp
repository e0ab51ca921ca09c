#include "nvcc_guard/cmdline/invocation.hpp"

namespace nvcc_guard::cmdline {
namespace {

Strings render_section(const Invocation& invocation, Section section, const FileWriter& write) {
  Strings words;
  Strings for_file;
  const auto end_file = [&] {
    if (for_file.empty()) return;
    const auto path = write(base::join(for_file, "\n") + "\n");
    base::append(words, {"--options-file", path});
    for_file.clear();
  };
  for (const auto& argument : invocation.arguments) {
    if (argument.section != section) continue;
    if (!argument.from_file) end_file();
    base::append(argument.from_file ? for_file : words, argument.spelling);
  }
  end_file();
  return words;
}

}  // namespace

CommandLine render(const Invocation& invocation, const FileWriter& write) {
  return {render_section(invocation, Section::Arguments, write),
          base::join(render_section(invocation, Section::Prepended, write), " "),
          base::join(render_section(invocation, Section::Appended, write), " ")};
}

}  // namespace nvcc_guard::cmdline
