#include "toolkit_use.hpp"

#include <array>

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/repair/matching.hpp"

namespace nvcc_guard::repair {
namespace {

constexpr std::array<std::string_view, 4> kFolderOptions{"-isystem", "-idirafter", "-I", "-L"};
constexpr std::array<std::string_view, 4> kToolkitFiles{"cuda_runtime_api.h", "libcudart.so",
                                                        "cudart.lib", "libcudart_static.a"};
constexpr std::array<std::string_view, 5> kToolkitParts{"include", "inc", "lib", "lib64", "stubs"};

// As in /usr/local/cuda-7.5/include.
bool is_removed_toolkit(const std::string& folder) {
  const auto parts = base::split(base::lower(folder), "/\\");
  const auto is_root = [](std::string_view name) {
    return name.starts_with("cuda") && name.find_first_not_of("-_.0123456789", 4) == kNotFound;
  };
  return base::any_of(parts, is_root) && !base::status(folder) &&
         (base::has(kToolkitParts, parts.back()) || (base::kIsWindows && parts.back() == "x64"));
}

bool is_toolkit_folder(const std::string& folder) {
  const auto holds = [&](std::string_view name) {
    return base::is_regular_file(base::join_path(folder, name));
  };
  // Debian's toolkit is in the system's folders, which any command may name.
  const bool is_systems = holds("stdio.h") || holds("libc.so");
  return (base::any_of(kToolkitFiles, holds) && !is_systems) || is_removed_toolkit(folder);
}

}  // namespace

bool names_toolkit_folder(const Strings& arguments) {
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    for (const auto option : kFolderOptions) {
      if (!word->starts_with(option)) continue;
      const bool apart = *word == option && word + 1 != arguments.end();
      if (is_toolkit_folder(apart ? *(word + 1) : word->substr(option.size()))) return true;
    }
  }
  return false;
}

std::string pytorch_folder_in(const Strings& arguments) {
  constexpr std::string_view kFrontend = "/torch/csrc/api/include";
  for (const auto& word : arguments) {
    if (!base::contains(word, "torch")) continue;
    std::string_view folder = word;
    for (const auto option : kFolderOptions) {
      if (folder.starts_with(option)) folder.remove_prefix(option.size());
    }
    if (folder.ends_with(kFrontend)) folder.remove_suffix(kFrontend.size());
    if (base::is_regular_file(base::join_path(folder, "ATen/ATen.h"))) return std::string(folder);
  }
  return "";
}

bool links_toolkit(const Strings& arguments) {
  const auto is_runtime = [](const std::string& word) {
    return word == "cudart" || word == "cudart_static" || library_of(word).starts_with("cudart");
  };
  return base::any_of(arguments, is_runtime) || names_toolkit_folder(arguments);
}

std::string library_of(std::string_view word) {
  // CMake passes on the name of a variable that it could not fill, as in CUDA_nppi_LIBRARY.
  if (word.starts_with("-l") && word.ends_with("-NOTFOUND")) {
    auto name = base::replace_all(base::lower(word.substr(2, word.rfind('-') - 2)), "_library", "");
    for (const std::string_view prefix : {"cuda_", "lib"}) {
      if (name.starts_with(prefix)) name.erase(0, prefix.size());
    }
    return name;
  }
  if (base::kIsWindows) {
    const auto name = base::lower(word);
    if (name.ends_with(".lib")) return std::string(base::stem(name));
    if (name.starts_with("-l")) return name.substr(2);
  }
  if (word.starts_with("-l") && !word.starts_with("-l:")) return std::string(word.substr(2));
  const auto name = base::file_name(word.starts_with("-l:") ? word.substr(3) : word);
  const bool is_library =
      name.starts_with("lib") && (name.ends_with(".a") || base::contains(name, ".so"));
  return is_library ? std::string(name.substr(3, name.find('.') - 3)) : "";
}

Strings with_folders(std::string_view text, const RepairContext& context) {
  const bool libraries = base::contains(text, "{toolkit_libraries}");
  const std::string_view gap = libraries ? "{toolkit_libraries}" : "{toolkit_headers}";
  if (!base::contains(text, gap)) return {base::replace_all(text, "{shims}", context.shim_folder)};
  Strings texts;
  for (const auto& folder :
       libraries ? context.toolkit.all_library_folders() : context.toolkit.all_include_folders())
    texts.push_back(base::replace_all(text, gap, folder));
  return texts;
}

}  // namespace nvcc_guard::repair
