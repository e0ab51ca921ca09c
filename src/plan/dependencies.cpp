#include "nvcc_guard/plan/dependencies.hpp"

#include <set>

#include "nvcc_guard/base/path.hpp"

namespace nvcc_guard::plan {
namespace {

std::string target_of(const cmdline::Invocation& invocation, const std::string& source) {
  auto target = invocation.last("dependency-target-name");
  // Under -M, the output is the rule itself.
  if (!target && invocation.phase() != cmdline::Phase::Dependencies) {
    target = invocation.last("output-file");
    if (target) target = base::generic_path(*target);
  }
  const auto name = target.value_or(std::string(base::stem(source)).append(base::kObjectEnding));
  const auto folder = invocation.last("output-directory");
  return folder ? *folder + '/' + name : name;
}

std::string spelt_for_make(const std::string& file) {
  return base::replace_all(base::replace_all(file, "\\", "/"), " ", "\\ ");
}

}  // namespace

DependencyRule::DependencyRule(const cmdline::Invocation& invocation, const std::string& source)
    : target_(target_of(invocation, source)),
      system_headers_(!invocation.has("generate-nonsystem-dependencies") &&
                      !invocation.has("generate-nonsystem-dependencies-with-compile")),
      phony_targets_(invocation.has("generate-dependency-targets")),
      files_{spelt_for_make(source)} {}

void DependencyRule::add(const std::vector<Region>& regions, std::string_view left_out) {
  std::set<std::string> seen(files_.begin(), files_.end());
  for (const auto& region : regions) {
    // nvcc takes every marker for line 1, those from #line too. Under -g, one names the folder.
    const auto& file = region.file;
    if (region.first_line != 1 || file.starts_with('<') || file.ends_with('/')) continue;
    if ((region.system_header && !system_headers_) || base::is_inside(file, left_out)) continue;
    if (auto spelt = spelt_for_make(file); seen.insert(spelt).second) files_.push_back(spelt);
  }
}

std::string DependencyRule::text() const {
  auto text = target_ + " : " + base::join(files_, " \\\n    ") + '\n';
  for (std::size_t index = 1; phony_targets_ && index < files_.size(); ++index) {
    text += '\n' + files_[index] + ":\n";
  }
  return base::kIsWindows ? base::replace_all(text, "\n", "\r\n") : text;
}

Strings parse_prerequisites(std::string_view rule) {
  Strings files(1);
  for (auto at = rule.find(':') + 1; at < rule.size(); ++at) {
    const auto pair = rule.substr(at, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "\\:" || pair == "$$") {
      files.back() += rule[++at];
    } else if (pair == "\\\n") {
      files.emplace_back();
      ++at;
    } else if (rule[at] == '\n') {
      break;
    } else if (rule[at] == ' ') {
      files.emplace_back();
    } else {
      files.back() += rule[at];
    }
  }
  std::erase(files, "");
  return files;
}

}  // namespace nvcc_guard::plan
