#include "project.hpp"

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "python_text.hpp"

namespace nvcc_guard::pytorch {
namespace {

// These bound the wait before a large program starts.
constexpr std::size_t kMostModules = 64;
constexpr std::size_t kMostBytes = std::size_t{256} << 10U;

using Lines = std::vector<Line>;

std::string in_folder(std::string_view folder, std::string_view name) {
  return folder == "." ? std::string(name) : base::join_path(folder, name);
}

// From os.environ[NAME] = LIST and os.environ.setdefault(NAME, LIST).
std::optional<OwnList> own_list_at(const Lines& lines, std::size_t index, const std::string& file) {
  const auto& line = lines[index];
  const auto name = line.text.find(kListVariable);
  if (name == kNotFound) return std::nullopt;
  const auto after = std::min(name + kListVariable.size() + 1, line.text.size());
  const auto rest = base::trim(std::string_view(line.text).substr(after));
  const bool is_setdefault = base::contains(line.text.substr(0, name), "setdefault(");
  const auto operation = rest.starts_with(']') ? base::trim(rest.substr(1)) : "";
  if (!is_setdefault && (!operation.starts_with('=') || operation.starts_with("==")))
    return std::nullopt;

  const auto value = is_setdefault ? rest : operation;
  OwnList own{{file, line.number, ""}, is_setdefault, !line.indented};
  const auto literals = string_literals(value);
  if (literals.size() == 1 &&
      base::join(base::split(base::replace_all(value, literals.front(), ""), "=,()'\" "), "")
          .empty())
    own.list.text = literals.front();
  if (base::contains(value, kListVariable)) own.is_default = true;
  if (index == 0 || !line.indented) return own;
  if (const auto& above = lines[index - 1];
      above.text.starts_with("if ") && base::contains(above.text, kListVariable)) {
    own.is_default = true;
    own.is_certain = !above.indented && !base::contains_word(above.text, "and");
  }
  return own;
}

// `if not torch.cuda.is_available(): print(...)` stops nothing.
bool is_gpu_test(const Lines& lines, std::size_t index) {
  const auto& text = lines[index].text;
  if (!base::contains(text, "cuda.is_available()")) return false;
  if (!text.starts_with("if not ")) return true;
  const auto body = text + ' ' + (index + 1 < lines.size() ? lines[index + 1].text : "");
  return base::any_of(Strings{"raise", "return", "exit", "False"},
                      [&](const std::string& word) { return base::contains_word(body, word); });
}

std::string forcing_variable(std::string_view code) {
  for (const auto& literal : string_literals(code)) {
    if (literal.ends_with("FORCE_CUDA") && base::leading_word(literal) == literal) return literal;
  }
  return "";
}

class ProjectReader {
 public:
  explicit ProjectReader(std::string root) : root_(std::move(root)) {}

  Project run(const std::string& file, std::string_view source) {
    files_.push_back(file);
    read(file, source);
    // Reading one adds those that it imports.
    for (std::size_t next = 1; next < files_.size() && next < kMostModules; ++next) {
      const auto imported = files_[next];
      read(imported, base::read_file(imported, kMostBytes).value_or(""));
    }
    project_.builds_cuda = mentions({"cpp_extension"}) &&
                           (has_extension_ || mentions({".cu'", ".cu\"", "cuda_sources"}));
    project_.is_checked = has_extension_ && mentions({"BuildExtension"});
    project_.has_own_way =
        mentions({"cmake", "CMake", "_check_cuda_version", "_get_cuda_arch_flags",
                  "CUDA_HOME =", "CUDA_HOME'] =", "CUDA_HOME\"] ="});
    project_.names_targets = mentions({"-gencode", "-arch", "--generate-code", "--gpu-arch"});
    project_.mentions_list = mentions({kListVariable});
    if (!has_extension_) project_.gpu_test.reset();
    if (project_.gpu_test) project_.gpu_test->text = forcing_variable(code_);
    return project_;
  }

 private:
  bool mentions(std::initializer_list<std::string_view> parts) const {
    return base::any_of(parts, [&](std::string_view part) { return base::contains(code_, part); });
  }

  void read(const std::string& file, std::string_view source) {
    const auto lines = code_lines(source);
    for (std::size_t index = 0; index < lines.size(); ++index) {
      const auto& line = lines[index];
      code_ += line.text + '\n';
      if (auto own = own_list_at(lines, index, file)) project_.own_lists.push_back(std::move(*own));
      if (file == files_.front() && !project_.gpu_test && is_gpu_test(lines, index))
        project_.gpu_test = Mention{file, line.number, ""};
      const auto modules = imported_modules(line.text);
      if (modules.empty() && base::contains_word(line.text, "CUDAExtension")) has_extension_ = true;
      for (const auto& name : modules) {
        if (base::leading_word(name) != "torch") {
          follow(name, file);
        } else if (!line.indented) {
          project_.imports.push_back({file, line.number, name});
        }
      }
    }
  }

  void follow(std::string_view name, const std::string& importer) {
    auto folder = name.starts_with('.') ? importer : root_;
    for (; name.starts_with('.'); name.remove_prefix(1))
      folder = std::string(base::folder_of(folder));
    const auto path = in_folder(folder, base::replace_all(name, ".", "/"));
    for (const auto& file : {path + ".py", in_folder(path, "__init__.py")}) {
      if (base::is_regular_file(file)) base::add_unique(files_, file);
    }
  }

  std::string root_;
  Strings files_;
  std::string code_;
  // CUDAExtension is used, and not just imported.
  bool has_extension_ = false;
  Project project_;
};

bool build_requires_torch(std::string_view folder) {
  bool in_section = false;
  for (const auto& line :
       code_lines(base::read_file(in_folder(folder, "pyproject.toml")).value_or(""))) {
    if (line.text.starts_with('[')) in_section = line.text == "[build-system]";
    if (in_section && base::contains_word(line.text, "torch")) return true;
  }
  return false;
}

}  // namespace

Project read_project(const std::string& file) {
  const std::string folder(base::folder_of(file));
  auto project = ProjectReader(folder).run(file, base::read_file(file, kMostBytes).value_or(""));
  project.requires_torch = build_requires_torch(folder);
  return project;
}

Project read_inline_project(std::string_view code) { return ProjectReader(".").run("-c", code); }

}  // namespace nvcc_guard::pytorch
