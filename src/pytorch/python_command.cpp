#include "python_command.hpp"

#include "nvcc_guard/base/compiler_names.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/table.hpp"

namespace nvcc_guard::pytorch {
namespace {

// "pip" for /usr/bin/pip3.11 and for pip.exe.
std::string plain_name(std::string_view path) {
  const auto name = base::lower(path.ends_with(".exe") ? base::stem(path) : base::file_name(path));
  return std::string(base::without_version(name));
}

std::optional<base::Row> builder_named(std::string_view name) {
  for (const auto& row : base::read_table("python_builders")) {
    if (row["program"] == name) return row;
  }
  return std::nullopt;
}

bool has_one_of(const Strings& arguments, std::string_view listed) {
  return base::any_of(base::split(listed, " "),
                      [&](const std::string& word) { return base::has(arguments, word); });
}

// A bare name is a package of the index, even if a folder has that name too.
std::string setup_file_in(std::string_view argument) {
  if (argument.starts_with("--editable=")) argument.remove_prefix(argument.find('=') + 1);
  if (argument.starts_with("-e")) argument.remove_prefix(2);
  if (!argument.starts_with('.') && !base::has_folder(argument)) return "";
  if (argument.ends_with(']')) argument = argument.substr(0, argument.rfind('['));
  const auto file = argument == "." ? "setup.py" : base::join_path(argument, "setup.py");
  return base::is_regular_file(file) ? file : "";
}

std::optional<PythonCommand> parse_builder(const base::Row& builder, const Strings& arguments,
                                           Strings python) {
  if (!builder["verbs"].empty() && !has_one_of(arguments, builder["verbs"])) return std::nullopt;
  const auto names_a_python = [](const std::string& one) { return one.starts_with("--python"); };
  if (base::any_of(arguments, names_a_python) || base::has(arguments, "-p")) python.clear();
  PythonCommand command{std::move(python)};
  std::string_view previous;
  for (const auto& argument : arguments) {
    const bool is_editable = previous == "-e" || previous == "--editable";
    if (command.file.empty()) command.file = setup_file_in(is_editable ? argument + '/' : argument);
    previous = argument;
  }
  if (command.file.empty() && builder["here"] == "yes") command.file = setup_file_in(".");
  if (!has_one_of(arguments, builder["no_isolation"]))
    command.no_isolation = base::split(builder["no_isolation"], " ").front();
  return command;
}

bool is_build_verb(const std::string& word) {
  return word.starts_with("build") || word.starts_with("bdist") || word == "install" ||
         word == "develop";
}

std::optional<PythonCommand> parse_interpreter(const Strings& words) {
  PythonCommand command{{words.front()}};
  auto word = words.begin() + 1;
  for (; word != words.end() && word->starts_with('-'); ++word) {
    const bool has_value = *word == "-m" || *word == "-c" || *word == "-W" || *word == "-X";
    if (!has_value) {
      if (base::has(Strings{"-E", "-I", "-s", "-S"}, *word)) command.python.push_back(*word);
      continue;
    }
    const auto& option = *word;
    if (++word == words.end()) return std::nullopt;
    if (option == "-c") {
      command.code = *word;
      return command;
    }
    if (option != "-m") continue;
    const auto builder = builder_named(*word);
    return builder ? parse_builder(*builder, {word + 1, words.end()}, command.python) : command;
  }
  // Reading a pipe would take the script away from Python.
  if (word == words.end() || !base::is_regular_file(*word)) return command;
  if (base::file_name(*word) == "setup.py" && std::none_of(word + 1, words.end(), is_build_verb))
    return std::nullopt;
  command.file = *word;
  return command;
}

// The shims of pyenv, and pip on Windows, do not name their Python, which then lies beside them.
Strings python_of_script(const std::string& script) {
  constexpr std::size_t kLongestFirstLine = 512;
  const auto head = base::read_file(script, kLongestFirstLine).value_or("");
  if (head.starts_with("#!")) {
    for (const auto& word : base::split(head.substr(2, head.find('\n') - 2), " \t\r")) {
      if (plain_name(word) == "python") return {word};
    }
  }
  const auto name = base::replace_all(base::file_name(script), "pip", "python");
  auto beside = base::join_path(base::folder_of(script), name);
  return base::is_program(beside) ? Strings{std::move(beside)} : Strings{};
}

// In uv's own order.
Strings python_of_uv(const base::Environment& environment) {
  for (const auto& root :
       {environment.get("VIRTUAL_ENV"), environment.get("CONDA_PREFIX"), std::string(".venv")}) {
    auto python = base::join_path(root, base::kIsWindows ? "Scripts/python.exe" : "bin/python");
    if (!root.empty() && base::is_program(python)) return {std::move(python)};
  }
  return {};
}

}  // namespace

std::optional<PythonCommand> parse_python_command(const Strings& words,
                                                  const base::Environment& environment) {
  const auto name = plain_name(words.front());
  if (name == "python") return parse_interpreter(words);
  if (name != "pip" && name != "uv") return std::nullopt;
  const auto builder = builder_named(name);
  const auto program = environment.find_program(words.front());
  if (!builder || !program) return std::nullopt;
  return parse_builder(*builder, {words.begin() + 1, words.end()},
                       name == "uv" ? python_of_uv(environment) : python_of_script(*program));
}

std::optional<PythonCommand> python_command_in_script(const Strings& words,
                                                      const base::Environment& environment) {
  const auto& script =
      words.size() > 1 && words.front().ends_with("sh") && base::extension(words.front()).empty()
          ? words[1]
          : words.front();
  if (!script.ends_with(".sh") || !base::is_regular_file(script)) return std::nullopt;
  for (const auto& line : base::split(base::read_file(script).value_or(""), "\r\n;&")) {
    auto inner = base::split(line, " \t");
    while (!inner.empty() && base::contains(inner.front(), "=")) inner.erase(inner.begin());
    if (inner.empty()) continue;
    auto command = parse_python_command(inner, environment);
    if (command && !command->file.empty()) return command;
  }
  return std::nullopt;
}

}  // namespace nvcc_guard::pytorch
