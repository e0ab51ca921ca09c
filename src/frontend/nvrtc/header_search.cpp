#include "header_search.hpp"

#include <set>

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/cache/header_macros.hpp"

namespace nvcc_guard::nvrtc {
namespace {

class HeaderSearch {
 public:
  explicit HeaderSearch(cache::Inputs& inputs) : inputs_(inputs) {}

  bool run() {
    read(inputs_.command_line_text, ".");
    std::set<std::pair<std::string, std::string>> followed;
    // A header that a macro names may give that macro, or another, a further meaning.
    for (bool found_more = true; found_more;) {
      found_more = false;
      for (const auto& [operand, beside] : std::vector(includes_by_macro_)) {
        const auto headers = macros_.headers_for(operand);
        if (!headers) return false;
        for (const auto& header : *headers) {
          if (!followed.emplace(header, beside).second) continue;
          found_more = true;
          // The snapshot then notes each place where it is absent.
          const auto directive = "\n#include " + header;
          inputs_.command_line_text += directive;
          read(directive, beside);
        }
      }
    }
    return true;
  }

 private:
  void read(std::string_view text, const std::string& beside) {
    for (auto& operand : macros_.read(text)) includes_by_macro_.emplace_back(operand, beside);
    const auto scan = cache::scan_source(text);
    auto names = scan.quoted;
    base::append(names, scan.angled);
    for (const auto& name : names) {
      for (const auto& folder : inputs_.include_folders) visit(base::join_path(folder, name));
      visit(base::join_path(beside, name));
    }
  }

  void visit(const std::string& path) {
    if (!looked_for_.insert(path).second) return;
    const auto file = base::status(path);
    if (!file || file->type != base::FileType::Regular) return;
    const std::string beside(base::folder_of(path));
    const auto folder = base::status(beside);
    if (!folder || !read_.emplace(file->stamp(), folder->inode).second) return;
    inputs_.sources.push_back(path);
    // A snapshot refuses a source that cannot be read, so nothing is stored then.
    if (const auto text = base::read_file(path)) read(*text, beside);
  }

  cache::Inputs& inputs_;
  cache::HeaderMacros macros_;
  // Each with the folder of its file.
  std::vector<std::pair<std::string, std::string>> includes_by_macro_;
  std::set<std::string> looked_for_;
  std::set<std::pair<std::uint64_t, std::uint64_t>> read_;
};

}  // namespace

bool add_possible_headers(cache::Inputs& inputs) { return HeaderSearch(inputs).run(); }

}  // namespace nvcc_guard::nvrtc
