#include <map>

#include "link_inputs.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/repair/hook.hpp"

namespace nvcc_guard::repairs {
namespace {

// libm.so is a script for the linker, and has no names.
bool is_installed_with(const std::string& library, const repair::Match& match) {
  thread_local std::map<std::string, std::string> contents;
  if (!contents.contains(library)) {
    const auto path = output_of_helper({match.context().arguments.front(),
                                        "-print-file-name=lib" + library + ".so"})
                          .value_or("");
    contents[library] =
        base::is_absolute(path) ? base::read_file(std::string(base::trim(path))).value_or("") : "";
  }
  const auto& bytes = contents[library];
  return bytes.starts_with("/*") || base::contains(bytes, match.name + '\0');
}

class SystemLibraries : public repair::Hook {
  void match(const repair::Match& match) const override {
    if (const auto& argument = match.rule.action.arguments.front(); argument.starts_with("-l")) {
      const auto library = argument.substr(2);
      if (!base::kIsWindows && is_installed_with(library, match))
        match.review.add({&match.rule, library});
      return;
    }
    // The linker names the file that has the symbol.
    const auto& message = match.diagnostic.message;
    const auto file = message.substr(0, message.find(match.rule.trigger.says.front()));
    match.review.add({&match.rule, std::string(base::file_name(file)), file});
  }
};

}  // namespace

const repair::Hook& system_libraries_hook() {
  static const SystemLibraries kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
