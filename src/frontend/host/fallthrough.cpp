#include "fallthrough.hpp"

#include <set>

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/rewrite/edits.hpp"

namespace nvcc_guard::host {
namespace {

// The labels of a file that such a comment stands before.
std::set<rewrite::Site> commented_labels(const std::string& file) {
  std::set<rewrite::Site> labels;
  // A #line directive may name a file that is not there.
  const auto text = base::is_regular_file(file) ? base::read_file(file) : std::nullopt;
  if (!text || !base::contains(base::lower(*text), "fall")) return labels;
  const std::vector<plan::Region> regions{
      {.marker = {}, .text = *text, .file = file, .first_line = 1}};
  const rewrite::Tokens tokens(regions, [](const plan::Region& /*region*/) { return true; });
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    if (tokens[at] != "case" && tokens[at] != "default") continue;
    const std::string_view gap(tokens[at - 1].data() + tokens[at - 1].size(), tokens[at].data());
    if (base::contains(base::lower(gap), "fall")) labels.insert(tokens.site_of(at));
  }
  return labels;
}

}  // namespace

std::string with_fallthrough_comments(const rewrite::Source& source) {
  const auto& tokens = source.program();
  std::set<std::string> files;
  for (const auto at : tokens.named("switch")) {
    if (source.owner_of(tokens.region(at).file) == rewrite::Owner::User)
      files.insert(tokens.region(at).file);
  }
  rewrite::Edits edits(source.text());
  for (const auto& file : files) {
    for (const auto& label : commented_labels(file)) {
      if (const auto at = tokens.find(label); at != rewrite::Tokens::kNone)
        edits.insert_before(tokens[at], "/*FALLTHRU*/");
    }
  }
  return edits.applied();
}

}  // namespace nvcc_guard::host
