#include "nvcc_guard/cache/take_snapshot.hpp"

#include <map>
#include <set>
#include <unordered_map>

#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/cache/header_tests.hpp"
#include "nvcc_guard/cache/pasted_names.hpp"
#include "nvcc_guard/cache/source_scan.hpp"

namespace nvcc_guard::cache {
namespace {

using base::FileStatus;
using base::FileType;

struct Refusal {
  Bypass reason;
};

// Line markers do not say how a header was found, and gcc even shortens their paths through links.
// So each header that any source names is looked up again here, in every include folder.
class Builder {
 public:
  Builder(std::int64_t started_ns, const Digester& digest, KnownSources& known)
      : started_(started_ns), digest_(digest), known_(known) {}

  Snapshot build(const Inputs& inputs) {
    may_use_precompiled_ = inputs.may_use_precompiled;
    note_directives(".", scan_source(inputs.command_line_text));
    for (const auto& path : inputs.sources) read_source(path);
    if (macros_shape_tests()) name_tested_headers(inputs.command_line_text);
    include_folders_.insert(inputs.include_folders.begin(), inputs.include_folders.end());
    for (const auto& path : beside_includer_) look_for_header(path);
    for (const auto& name : names_) look_everywhere(name);
    for (const auto& [identity, source] : sources_) account_for(source);
    for (const auto& path : inputs.others) add_other(path);

    Snapshot snapshot;
    for (const auto& path : inputs.dated) dated_.emplace(path, "");
    for (const auto& [path, twin] : dated_) {
      if (const auto status = base::status(path)) require_settled(status);
      snapshot.dated.push_back(Snapshot::Dated::of(path, twin));
    }
    for (auto& [path, folder] : folders_) {
      if (folder.files.empty() && !folder.has_names()) continue;
      snapshot.folders.push_back(std::move(folder));
    }
    return snapshot;
  }

 private:
  struct Source {
    std::string path;
    base::Digest content;
    std::uint64_t size = 0;
    bool found_by_name = false;
  };

  FileStatus require_settled(const std::optional<FileStatus>& status) const {
    if (!status || status->type != FileType::Regular) throw Refusal{Bypass::InputUnreadable};
    // A time in the future comes from a wrong clock, and passes with it.
    if (!status->settled_before(started_)) throw Refusal{Bypass::InputTooNew};
    return *status;
  }

  void read_source(const std::string& path) {
    if (!read_.insert(path).second) return;
    const auto status = require_settled(base::status(path));
    const auto stamp = status.stamp();
    if (!known_.contains(stamp)) {
      const auto text = base::read_file(path);
      if (!text) throw Refusal{Bypass::InputUnreadable};
      if (require_settled(base::status(path)).stamp() != stamp) throw Refusal{Bypass::InputTooNew};
      known_[stamp] = {stamp, base::digest_of(*text), scan_source(*text)};
    }
    const auto& source = known_.at(stamp);
    sources_.try_emplace({status.device, status.inode}, Source{path, source.content, status.size});
    note_directives(std::string(base::folder_of(path)), source.scan);
  }

  void note_directives(const std::string& folder, const SourceScan& scan) {
    if (scan.reads_clock) throw Refusal{Bypass::ReadsClock};
    if (scan.embeds_files) throw Refusal{Bypass::EmbedsFiles};
    if (scan.unsure) throw Refusal{Bypass::UnknownHeaders};
    if (scan.computes_header_names) include_folders_.insert(folder);
    computes_header_tests_ = computes_header_tests_ || scan.computes_header_tests;
    expandable_words_.insert(scan.expandable_words.begin(), scan.expandable_words.end());
    macro_names_ += scan.macro_names;
    operator_pieces_.insert(scan.operator_pieces.begin(), scan.operator_pieces.end());
    for (const auto& name : scan.quoted) beside_includer_.insert(base::join_path(folder, name));
    names_.insert(scan.quoted.begin(), scan.quoted.end());
    names_.insert(scan.angled.begin(), scan.angled.end());
  }

  bool macros_shape_tests() const {
    if (computes_header_tests_ || can_be_pasted(kHeaderTestOperator, operator_pieces_)) return true;
    for (std::string_view rest = macro_names_; !rest.empty();) {
      if (expandable_words_.contains(take_token(rest))) return true;
    }
    return false;
  }

  void name_tested_headers(const std::string& command_line_text) {
    HeaderTests tests;
    tests.read(command_line_text);
    for (const auto& [identity, source] : sources_) {
      const auto text = base::read_file(source.path);
      if (!text) throw Refusal{Bypass::InputUnreadable};
      tests.read(*text);
    }
    const auto headers = tests.headers();
    if (!headers) throw Refusal{Bypass::UnknownHeaders};
    for (const auto& header : *headers) {
      const auto name = header.substr(1, header.size() - 2);
      names_.insert(name);
      if (!header.starts_with('"')) continue;
      // It is looked for beside the file that expands the macro, which may be any.
      for (const auto& path : read_)
        beside_includer_.insert(base::join_path(base::folder_of(path), name));
    }
  }

  void look_everywhere(const std::string& name) {
    for (const auto& folder : include_folders_) look_for_header(base::join_path(folder, name));
  }

  // The main source, or a header whose name a macro put together: each way to spell it counts.
  void account_for(const Source& source) {
    if (source.found_by_name) {
      look_for_unless_shortened(source.path);
      return;
    }
    look_for(source.path);
    const auto real = base::real_path(source.path).value_or("");
    for (const auto& folder : include_folders_) {
      if (base::is_inside(source.path, folder)) {
        look_everywhere(source.path.substr(base::join_path(folder, "").size()));
      } else if (const auto real_folder = base::real_path(folder);
                 real_folder && base::is_inside(real, *real_folder)) {
        look_everywhere(real.substr(base::join_path(*real_folder, "").size()));
      }
    }
  }

  // Shortened paths are absolute and free of links; checking them too would double a hit's work.
  void look_for_unless_shortened(const std::string& path) {
    if (looked_for_.contains(path) || base::real_path(path) != path) look_for(path);
  }

  void add_other(const std::string& path) {
    const auto status = base::status(path);
    if (!status || status->type != FileType::Regular) return look_for(path);
    if (!others_.insert(path).second) return;
    const auto content = digest_(path, require_settled(status));
    if (!content) throw Refusal{Bypass::InputUnreadable};
    add_file(path, *content, *status);
  }

  void add_file(const std::string& path, const base::Digest& content, const FileStatus& status) {
    refuse_if_just_moved(path);
    auto* folder = find_folder(std::string(base::folder_of(path)));
    if (folder == nullptr) throw Refusal{Bypass::InputUnreadable};
    folder->files.push_back({std::string(base::file_name(path)), content, status.stamp()});
  }

  // A link that was made, or a folder that was moved in, during the compile leads to old files.
  void refuse_if_just_moved(const std::string& path) const {
    const auto status = base::link_status(path);
    if (!status || status->settled_before(started_)) return;
    const bool only_gained_or_lost_names =
        status->type == FileType::Folder && status->changed_ns == status->modified_ns;
    if (!only_gained_or_lost_names) throw Refusal{Bypass::InputTooNew};
  }

  // Null if there is no such folder, in which case its own absence is recorded.
  Snapshot::Folder* find_folder(const std::string& path) {
    if (const auto known = folder_exists_.find(path); known != folder_exists_.end()) {
      return known->second ? &folders_.at(path) : nullptr;
    }
    const std::string parent(base::folder_of(path));
    const bool has_parent = parent != path;
    const bool reachable = !has_parent || find_folder(parent) != nullptr;
    const auto now = base::now_ns();
    const auto status = reachable ? base::status(path) : std::nullopt;
    const bool exists = status && status->type == FileType::Folder;
    folder_exists_[path] = exists;
    if (!exists) {
      if (has_parent && reachable) look_for(path);
      return nullptr;
    }
    refuse_if_just_moved(path);
    return &(folders_[path] = {path, status->settled_before(now) ? status->stamp() : kNoStamp});
  }

  // Under #pragma once, gcc passes over a header with the contents and time of one that it has
  // read.
  void add_if_twin(const std::string& path, const FileStatus& status) {
    for (const auto& [identity, source] : sources_) {
      if (source.size != status.size || digest_(path, status) != source.content) continue;
      add_file(path, source.content, status);
      dated_.emplace(path, source.path);
      return;
    }
  }

  void look_for_header(const std::string& path) {
    look_for(path);
    if (!may_use_precompiled_) return;
    // gcc takes it even with no header beside it, and lists nothing that it was made from.
    const auto precompiled = path + ".gch";
    look_for(precompiled);
    if (looked_for_.contains(precompiled) && base::status(precompiled))
      throw Refusal{Bypass::PrecompiledHeader};
  }

  void look_for(const std::string& path) {
    if (path.find('\n') != std::string::npos) throw Refusal{Bypass::InputUnreadable};
    auto* folder = find_folder(std::string(base::folder_of(path)));
    if (folder == nullptr || base::file_name(path).empty() || !looked_for_.insert(path).second)
      return;
    const auto entry = base::link_status(path);
    const bool is_link = entry && entry->type == FileType::Link;
    const auto status = is_link ? base::status(path) : entry;
    const auto source = status ? sources_.find({status->device, status->inode}) : sources_.end();
    if (source != sources_.end()) {
      source->second.found_by_name = true;
      return add_file(path, source->second.content, require_settled(status));
    }

    // It may have appeared after the preprocessor looked.
    if (status && status->type == FileType::Regular) add_if_twin(path, require_settled(status));
    auto& present = is_link ? folder->present_links : folder->present;
    auto& absent = is_link ? folder->absent_links : folder->absent;
    (status ? present : absent).append(base::file_name(path)) += '\n';
    // A folder is no header, and a file has none in it. Only a folder has a "." below it, though
    // Windows folds that away.
    if (status && !base::kIsWindows)
      (status->type == FileType::Folder ? present : absent).append(base::file_name(path)) += "/.\n";
  }

  std::int64_t started_;
  const Digester& digest_;
  KnownSources& known_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, Source> sources_;
  std::set<std::string> read_;
  std::set<std::string> others_;
  bool may_use_precompiled_ = false;
  std::set<std::pair<std::string, std::string>> dated_;
  std::set<std::string> names_;
  bool computes_header_tests_ = false;
  Words expandable_words_;
  Words operator_pieces_;
  std::string macro_names_;
  std::set<std::string> beside_includer_;
  std::set<std::string> include_folders_;
  std::set<std::string> looked_for_;
  std::unordered_map<std::string, bool> folder_exists_;
  std::map<std::string, Snapshot::Folder> folders_;
};

}  // namespace

Inputs& Inputs::operator+=(const Inputs& more) {
  base::append(sources, more.sources);
  base::append(include_folders, more.include_folders);
  command_line_text += more.command_line_text;
  base::append(others, more.others);
  may_use_precompiled = may_use_precompiled || more.may_use_precompiled;
  base::append(dated, more.dated);
  return *this;
}

std::variant<Snapshot, Bypass> take_snapshot(const Inputs& inputs, std::int64_t started_ns,
                                             const Digester& digest, KnownSources& known) {
  try {
    return Builder(started_ns, digest, known).build(inputs);
  } catch (const Refusal& refusal) {
    return refusal.reason;
  }
}

}  // namespace nvcc_guard::cache
