#include "named_files.hpp"

#include <functional>

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/cmdline/words.hpp"

namespace nvcc_guard::exec {
namespace {

// These name the source for messages and symbols, but nothing opens it.
bool only_names_source(std::string_view flag) {
  return flag.starts_with("--orig_src_") || flag.starts_with("--ident");
}

// The word, what follows each "=" in it, and the items of its lists.
Strings possible_paths(const std::string& word) {
  auto paths = base::split(word, "=,");
  for (auto at = word.find('='); at != std::string::npos; at = word.find('=', at + 1))
    paths.push_back(word.substr(at + 1));
  paths.push_back(word);
  return paths;
}

void add_named_files(const Strings& words, const std::function<bool(const std::string&)>& is_ours,
                     Strings& files) {
  std::string_view previous;
  for (const auto& word : words) {
    const bool is_value = !word.starts_with('-') && !base::contains(previous, "=");
    const auto flag = is_value ? std::string(previous) : word;
    previous = word;
    // A macro's value may well be the name of the program that is being built.
    if (only_names_source(flag) || flag == "-D" || word.starts_with("-D")) continue;
    for (const auto& path : possible_paths(word)) {
      if (is_ours(path) || base::has(files, path) || !base::is_regular_file(path)) continue;
      files.push_back(path);
      if (!flag.starts_with("-optf") && !flag.starts_with("--options-file")) continue;
      Strings more;
      for (auto& one : cmdline::split_options_file(base::read_required_file(path))
                           .value_or(std::vector<cmdline::Word>{})) {
        more.push_back(std::move(one.text));
      }
      add_named_files(more, is_ours, files);
    }
  }
}

}  // namespace

Strings files_named_by(const plan::Step& step, const std::string& scratch) {
  const auto is_ours = [&](const std::string& path) {
    return base::is_inside(path, scratch) || base::has(step.outputs, path) ||
           base::has(step.inputs, path);
  };
  Strings files;
  add_named_files({step.arguments.begin() + 1, step.arguments.end()}, is_ours, files);
  return files;
}

}  // namespace nvcc_guard::exec
