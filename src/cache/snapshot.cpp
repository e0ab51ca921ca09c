#include "nvcc_guard/cache/snapshot.hpp"

#include <atomic>
#include <future>

#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"

namespace nvcc_guard::cache {
namespace {

class FolderCheck {
 public:
  FolderCheck(Snapshot::Folder& folder, const Digester& digest, std::int64_t now, Verdict& verdict)
      : folder_(folder), digest_(digest), now_(now), verdict_(verdict) {
    if (folder.files.size() > 2) open_.emplace(folder.path);
  }

  bool run() {
    for (auto& file : folder_.files) {
      if (!unchanged(file)) return differs(file.name);
    }
    if (!all_are(folder_.absent_links, false) || !all_are(folder_.present_links, true))
      return false;
    if (folder_.absent.empty() && folder_.present.empty()) return true;
    const auto status = status_of(".");
    if (status && status->stamp() == folder_.stamp) return true;
    if (!all_are(folder_.absent, false) || !all_are(folder_.present, true)) return false;
    // A build folder never rests this long, and is not worth a new snapshot on every hit.
    constexpr std::int64_t kRestNs = 600'000'000'000;
    if (status && status->settled_before(now_ - kRestNs)) {
      folder_.stamp = status->stamp();
      verdict_.restamped = true;
    }
    return true;
  }

 private:
  std::optional<base::FileStatus> status_of(const std::string& name) const {
    return open_ ? open_->status(name.c_str()) : base::status(base::join_path(folder_.path, name));
  }

  bool differs(std::string_view name) {
    verdict_.changed = base::join_path(folder_.path, name);
    return false;
  }

  bool unchanged(Snapshot::File& file) {
    const auto status = status_of(file.name);
    if (!status || status->type != base::FileType::Regular) return false;
    if (status->stamp() == file.stamp) return true;
    if (digest_(base::join_path(folder_.path, file.name), *status) != file.content) return false;
    if (status->settled_before(now_)) {
      file.stamp = status->stamp();
      verdict_.restamped = true;
    }
    return true;
  }

  bool all_are(const std::string& names, bool present) {
    std::string name;
    for (std::string_view rest = names; !rest.empty();) {
      name = base::take_line(rest);
      name.pop_back();
      if (status_of(name).has_value() != present) return differs(name.substr(0, name.find('/')));
    }
    return true;
  }

  Snapshot::Folder& folder_;
  std::optional<base::OpenFolder> open_;
  const Digester& digest_;
  std::int64_t now_;
  Verdict& verdict_;
};

}  // namespace

Snapshot::Dated Snapshot::Dated::of(const std::string& path, const std::string& twin) {
  const auto status = base::status(path);
  if (!status) return {path, "", twin};
  auto state = base::encode(status->size) + base::encode(status->modified_ns / 1'000'000'000);
  if (!twin.empty()) state = state == of(twin).size_and_time ? "same" : "other";
  return {path, state, twin};
}

base::Digest Snapshot::identity() const {
  base::Hasher hasher;
  hasher.add(base::encode(dated));
  for (const auto& folder : folders) {
    hasher.add(folder.path).add(folder.absent).add(folder.present);
    hasher.add(folder.absent_links).add(folder.present_links);
    for (const auto& file : folder.files) hasher.add(file.name).add(file.content);
  }
  return hasher.finish();
}

Strings Snapshot::paths() const {
  Strings all;
  for (const auto& folder : folders) {
    for (const auto& file : folder.files) all.push_back(base::join_path(folder.path, file.name));
  }
  return all;
}

void Snapshot::forget_stamps() {
  for (auto& folder : folders) {
    folder.stamp = kNoStamp;
    for (auto& file : folder.files) file.stamp = kNoStamp;
  }
}

Verdict verify(Snapshot& snapshot, const Digester& digest) {
  for (const auto& [path, size_and_time, twin] : snapshot.dated) {
    if (Snapshot::Dated::of(path, twin).size_and_time != size_and_time) return {path};
  }
  const auto now = base::now_ns();
  std::atomic<std::size_t> next = 0;
  const auto check_folders = [&] {
    Verdict verdict;
    for (auto index = next++; index < snapshot.folders.size(); index = next++) {
      if (!FolderCheck(snapshot.folders[index], digest, now, verdict).run())
        next = snapshot.folders.size();
    }
    return verdict;
  };
  // A thread costs about as much as a hundred stats.
  constexpr std::size_t kFilesWorthAThread = 500;
  std::size_t files = 0;
  for (const auto& folder : snapshot.folders) files += folder.files.size();
  if (files < kFilesWorthAThread) return check_folders();
  auto helper = std::async(std::launch::async | std::launch::deferred, check_folders);
  const auto ours = check_folders();
  const auto theirs = helper.get();
  return {ours.changed.empty() ? theirs.changed : ours.changed, ours.restamped || theirs.restamped};
}

}  // namespace nvcc_guard::cache
