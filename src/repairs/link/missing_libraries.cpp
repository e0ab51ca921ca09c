// A rule's `version` holds its library.
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/repair/hook.hpp"
#include "nvcc_guard/toolkit/other_toolkits.hpp"

namespace nvcc_guard::repairs {
namespace {

std::string file_of(const std::string& library, const std::string& folder) {
  if (base::kIsWindows) return base::format("{}/{}.lib", folder, library);
  const auto stem = base::format("{}/lib{}", folder, library);
  return stem + (base::status(stem + ".so") ? ".so" : ".a");
}

// The names of a library's symbols are near its start.
bool exports(const std::string& library, const std::string& name) {
  constexpr std::size_t kHeadBytes = std::size_t{4} << 20U;
  thread_local std::map<std::string, std::string> heads;
  if (!heads.contains(library)) heads[library] = base::read_file(library, kHeadBytes).value_or("");
  return base::contains(heads[library], name + '\0');
}

Strings words_for(const std::string& library, const std::string& folder, const Strings& command) {
  const auto is_shared_runtime = [](const std::string& word) {
    return word == "-lcudart" || base::contains(word, "libcudart.so");
  };
  // As nvcc links it.
  const auto archive = base::join_path(folder, "libcudart_static.a");
  if (library == "cudart" && !base::any_of(command, is_shared_runtime) && base::status(archive))
    return {archive, "-lrt", "-lpthread", "-ldl"};
  Strings words{file_of(library, folder)};
  if (base::file_name(folder) != "stubs" && words.front().ends_with(".so"))
    words.push_back("-Wl,-rpath," + folder);
  return words;
}

class MissingLibraries : public repair::Hook {
  void match(const repair::Match& match) const override {
    const auto& context = match.context();
    // Two toolkits' libraries must not meet in one program.
    if (match.review.known.fixes.empty() &&
        toolkit::with_own_paths_first(context.arguments, context.toolkit) != context.arguments &&
        !context.settings.toolkit_is_chosen)
      return;
    const auto& library = match.rule.version;
    const auto folders = context.toolkit.all_library_folders();
    for (auto folder = folders.rbegin(); folder != folders.rend(); ++folder) {
      if (!exports(file_of(library, *folder), match.name.substr(0, match.name.find("@@"))))
        continue;
      const auto words =
          words_for(library, base::real_path(*folder).value_or(*folder), context.arguments);
      return match.review.add({&match.rule, library, base::join(words, "\n")});
    }
  }
};

}  // namespace

const repair::Hook& missing_libraries_hook() {
  static const MissingLibraries kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
