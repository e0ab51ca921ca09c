// Works out the values that shims/cmake needs.
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/table.hpp"
#include "nvcc_guard/repair/hook.hpp"

namespace nvcc_guard::repairs {
namespace {

// As in CUDA_nppi_LIBRARY, CUDA::nvToolsExt or LIBNVTOOLSEXT.
bool names_library(const std::string& message, std::string_view library) {
  const auto text = base::replace_all(base::lower(message), "_library", " ");
  const auto name = base::lower(library);
  return base::any_of(Strings{"", "lib", "cuda_"}, [&](const std::string& prefix) {
    return base::contains_word(text, prefix + name);
  });
}

void add_dead_libraries(const repair::Match& match) {
  for (const auto& row : base::read_table("dead_libraries")) {
    const auto library = base::replace_all(row["library"], "*", "");
    const auto has_it = [&](const std::string& folder) {
      return base::status(base::format("{}/lib{}.so", folder, library)) ||
             base::status(base::format("{}/{}.lib", folder, library)) ||
             base::status(base::format("{}/lib{}.a", folder, library));
    };
    if (!names_library(match.diagnostic.message, library) ||
        base::any_of(match.context().toolkit.library_folders, has_it))
      continue;
    match.review.add(
        {&match.rule, library, base::format("{}:INTERNAL={}", library, row["instead"])});
  }
}

class CmakePackages : public repair::Hook {
  void match(const repair::Match& match) const override {
    const auto& argument = match.rule.action.arguments.front();
    if (base::contains(argument, "_LIBRARY_")) return add_dead_libraries(match);
    if (!argument.ends_with("{value}")) return match.add();
    const auto& toolkit = match.context().toolkit;
    auto folders = toolkit.all_include_folders();
    const auto libraries = toolkit.all_library_folders();
    folders.insert(folders.end(), libraries.rbegin(), libraries.rend());
    match.add(base::join(folders, ";"));
  }
};

}  // namespace

const repair::Hook& cmake_packages_hook() {
  static const CmakePackages kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
