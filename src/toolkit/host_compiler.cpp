#include "nvcc_guard/toolkit/host_compiler.hpp"

#include "memo.hpp"
#include "nvcc_guard/base/process.hpp"
#include "nvcc_guard/toolkit/locate.hpp"

namespace nvcc_guard::toolkit {
namespace {

std::string_view between_quotes(std::string_view line) {
  const auto open = line.find('"');
  return line.substr(open + 1, line.rfind('"') - open - 1);
}

void read_command(HostCompiler& compiler, std::string_view line) {
  const auto words = base::split(line, " ");
  // clang quotes its programs, and says "(in-process)" where it starts none.
  if (words.size() < 2) return;
  const auto program =
      line.starts_with('"') ? line.substr(1, line.find('"', 1) - 1) : words.front();
  base::add_unique(compiler.programs, std::string(program));
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    const auto& before = *(word - 1);
    // A script may have added any of these. Words with a slash name the probe's own files.
    const bool shapes_code = word->size() > 1 && word->front() == '-' &&
                             base::contains("DUOWfgms", word->substr(1, 1)) &&
                             !base::contains(*word, "/");
    if (shapes_code || before == "-D" || before == "-U" || before == "-target-cpu" ||
        before == "-target-feature") {
      compiler.expanded_options.push_back(*word);
    }
  }
}

}  // namespace

std::optional<HostCompiler> parse_verbose_compile(std::string_view text) {
  HostCompiler compiler;
  bool in_search_list = false;
  bool complete = false;
  while (!text.empty()) {
    const auto raw = base::take_line(text);
    const auto line = base::trim(raw);
    const auto value = line.substr(line.find('=') + 1);
    if (line.ends_with("search starts here:")) {
      in_search_list = true;
    } else if (line == "End of search list.") {
      complete = true;
      in_search_list = false;
    } else if (in_search_list) {
      base::add_unique(compiler.include_folders, std::string(line));
    } else if (line.starts_with("ignoring nonexistent directory") ||
               line.starts_with("ignoring duplicate directory")) {
      base::add_unique(compiler.include_folders, std::string(between_quotes(line)));
    } else if (line.starts_with("COLLECT_GCC=")) {
      base::add_unique(compiler.programs, std::string(value));
    } else if (line.starts_with("Reading specs from ")) {
      base::add_unique(compiler.programs, std::string(line.substr(line.find("from ") + 5)));
    } else if (line.starts_with("LIBRARY_PATH=")) {
      compiler.library_folders = base::split(value, base::kPathListSeparator);
    } else if (raw.starts_with(' ') && !raw.starts_with("  ")) {
      read_command(compiler, line);
    }
  }
  return complete ? std::optional(compiler) : std::nullopt;
}

std::optional<HostCompiler> probe_host_compiler(Strings compiler, base::Environment environment,
                                                const std::string& scratch) {
  const auto driver = environment.find_program(compiler.front());
  const auto source = base::join_path(scratch, "probe.cpp");
  if (!driver || !base::write_file(source, "")) return std::nullopt;
  base::append(compiler, {"-v", "-w", "-c", source, "-o", base::join_path(scratch, "probe.o")});
  environment.set("LC_ALL", "C");
  const auto answer = base::run_and_capture({compiler, environment});
  auto found = answer.status.ok() ? parse_verbose_compile(answer.errors) : std::nullopt;
  if (!found) return std::nullopt;
  Strings programs{*driver};
  for (const auto& name : found->programs) {
    const auto path = base::has_folder(name) ? name : environment.find_program(name).value_or("");
    if (base::is_regular_file(path)) base::add_unique(programs, path);
  }
  found->programs = programs;
  return found;
}

std::optional<HostCompiler> recall_host_compiler(const Strings& compiler,
                                                 const base::Environment& environment,
                                                 const base::Digest& circumstances,
                                                 const std::string& scratch,
                                                 const std::string& memo_folder) {
  const auto driver = environment.find_program(compiler.front()).value_or("");
  base::Hasher question;
  question.add("host")
      .add(compiler)
      .add(circumstances)
      .add(base::boot_id())
      .add(base::current_folder());
  question.add(driver).add(environment.find_program(base::program_name("as")).value_or(""));
  // A script may lead elsewhere each time, and so may -B once its folder gains a program.
  const bool steady = !is_script(driver) && !base::any_of(compiler, [](const auto& word) {
    return word.starts_with("-B");
  });
  const Memo memo(steady ? memo_folder : "", question);
  if (auto remembered = memo.read<HostCompiler>()) return remembered;
  auto found = probe_host_compiler(compiler, environment, scratch);
  if (found) memo.write(*found, found->programs);
  return found;
}

std::optional<HostCompiler> describe_msvc(const Strings& compiler,
                                          const base::Environment& environment) {
  const auto driver = environment.find_program(compiler.front());
  if (!driver) return std::nullopt;
  HostCompiler found{{*driver}, {}, {}, {}};
  for (const auto* part : {"c1.dll", "c1xx.dll", "c2.dll"})
    found.programs.push_back(base::join_path(base::folder_of(*driver), part));
  for (auto word = compiler.begin() + 1; word != compiler.end(); ++word) {
    if (!word->starts_with('-') && !word->starts_with('/')) continue;
    for (const std::string_view flag : {"I", "external:I", "idirafter"}) {
      if (!word->substr(1).starts_with(flag)) continue;
      const bool apart = word->size() == flag.size() + 1 && word + 1 != compiler.end();
      found.include_folders.push_back(apart ? *(word + 1) : word->substr(flag.size() + 1));
    }
  }
  for (const auto* variable : {"INCLUDE", "EXTERNAL_INCLUDE"})
    base::append(found.include_folders, base::split(environment.get(variable), ";"));
  for (auto& folder : found.include_folders) folder = base::generic_path(folder);
  return found;
}

}  // namespace nvcc_guard::toolkit
