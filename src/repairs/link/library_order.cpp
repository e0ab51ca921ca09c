#include "link_inputs.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/repair/actions.hpp"
#include "nvcc_guard/repair/hook.hpp"
#include "nvcc_guard/repair/matching.hpp"
#include "nvcc_guard/repair/projects.hpp"

namespace nvcc_guard::repairs {
namespace {

Strings libraries_in(const Strings& command) {
  Strings libraries;
  for (std::size_t at = 1; at < command.size(); ++at) {
    const auto& word = command[at];
    if (command[at - 1] == "-l") {
      libraries.push_back("-l" + word);
    } else if ((word.starts_with("-l") || !word.starts_with('-')) && command[at - 1] != "-o" &&
               command[at - 1] != "-Xlinker" && !repair::library_of(word).empty()) {
      libraries.push_back(word);
    }
  }
  return libraries;
}

// What the first search has resolved stays as it is.
void search_again(Strings& command) {
  const auto libraries = libraries_in(command);
  command.emplace_back("-Wl,--start-group");
  base::append(command, libraries);
  command.emplace_back("-Wl,--end-group");
}

class LibraryOrder : public repair::Hook {
  void give_way(const repair::Repair& repair, const repair::CompileFailure& failure,
                repair::Review& review) const override {
    const auto& context = review.context;
    if (base::kIsWindows || context.input != repair::Input::Link || context.is_probe ||
        !context.allows(repair) || !review.known.of(repair).empty() ||
        !diag::has_kind(failure.diagnostics, diag::Kind::UndefinedSymbol) ||
        libraries_in(context.arguments).empty() ||
        !(repair::links_toolkit(context.arguments) || repair::is_in_cuda_project(context.source)))
      return;
    // Most undefined symbols are ordinary errors, of which we have nothing to say.
    auto trial = context.arguments;
    repair::edit_link_command(trial, review.known, context);
    search_again(trial);
    base::append(trial, {"-o", base::join_path(context.scratch, "reordered")});
    if (run_helper(trial)) review.add({&repair.rules.front()});
  }

  void edit_arguments(const repair::Use& /*use*/, Strings& command) const override {
    search_again(command);
  }
};

}  // namespace

const repair::Hook& library_order_hook() {
  static const LibraryOrder kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
