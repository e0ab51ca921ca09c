// A folder that many machines write to. Each file gets its name by a rename, which is atomic on NFS
// too, so nothing is locked and a writer that dies holds up nobody.
#include <cerrno>
#include <filesystem>
#include <map>

#include "nvcc_guard/base/file_streams.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/remote/manifest.hpp"
#include "stores.hpp"

namespace nvcc_guard::remote {
namespace {

namespace fs = std::filesystem;

// Each is trimmed alone, so that no write has to list the whole cache.
constexpr std::int64_t kSubfolders = 256;
constexpr std::int64_t kHourNs = 3'600'000'000'000;
constexpr std::string_view kUnfinished = "v1-unfinished-";

fs::path as_fs_path(const std::string& path) { return std::u8string(path.begin(), path.end()); }

Fault file_fault(std::string_view action, const std::string& path) {
  const int cause = errno;
  const auto reason = base::format("cannot {} {}: {}", action, path, base::last_system_error());
  if (cause == EACCES || cause == EPERM || cause == EROFS) return {Cause::Permission, reason};
  return {cause == ENOENT || cause == ENOTDIR ? Cause::Address : Cause::Server, reason};
}

class FolderStore final : public Store {
 public:
  FolderStore(const Address& address, Config config, Traffic& traffic)
      : root_(address.path), config_(std::move(config)), traffic_(traffic) {}

  Values get(const Strings& names) override {
    open_root();
    Values values;
    for (const auto& name : names) values.push_back(read(path_of(name)));
    return values;
  }

  std::vector<bool> has(const Strings& names) override {
    std::vector<bool> present;
    for (const auto& name : names) present.push_back(note_use(path_of(name)));
    return present;
  }

  Strings put(const std::vector<Object>& objects) override {
    open_root();
    std::error_code ignored;
    // So that the folder's owner decides who shares, and not each writer's umask.
    const auto access =
        fs::status(as_fs_path(root_), ignored).permissions() & ~fs::perms::sticky_bit;
    for (const auto& [name, bytes] : objects) {
      const auto path = path_of(name);
      write(path, bytes, access);
      note_growth(path, static_cast<std::int64_t>(bytes.size()));
    }
    return {};
  }

  void remove(const std::string& name) override { base::remove_file(path_of(name)); }

 private:
  std::string path_of(const std::string& name) const {
    return base::format("{}/{}/{}", root_, name.substr(name.size() - 2), name);
  }

  // A missing parent is more likely a disk that is not mounted than a wish for new folders.
  void open_root() const {
    if (config_.implied) {
      if (!base::make_private_folder(root_)) throw file_fault("use", root_);
      return;
    }
    if (base::is_folder(root_)) return;
    if (config_.read_only || base::status(root_) ||
        !base::is_folder(std::string(base::folder_of(root_))))
      throw Fault(Cause::Address, "there is no such folder");
    if (!base::make_folders(root_)) throw file_fault("make", root_);
  }

  // Returns whether it is there. Its time is that of its last use, to the hour.
  bool note_use(const std::string& path) const {
    const auto status = base::status(path);
    if (!status || status->type != base::FileType::Regular) return false;
    std::error_code not_ours;
    if (!config_.read_only && status->modified_ns < base::now_ns() - kHourNs)
      fs::last_write_time(as_fs_path(path), fs::file_time_type::clock::now(), not_ours);
    ++traffic_;
    return true;
  }

  // A file that another machine replaces or removes meanwhile is a miss.
  std::optional<std::string> read(const std::string& path) {
    errno = 0;
    const base::InputFile file(path);
    if (!file && errno == EACCES) throw file_fault("read", path);
    if (!file || file.size() > kMostObjectBytes) return std::nullopt;
    std::string bytes;
    std::string buffer(std::min(file.size() + 1, std::size_t{1} << 20U), '\0');
    for (auto piece = file.read(buffer); piece; piece = file.read(buffer)) {
      if (piece->empty()) return note_use(path) ? std::optional(std::move(bytes)) : std::nullopt;
      bytes += *piece;
      traffic_ += piece->size();
    }
    return std::nullopt;
  }

  void write(const std::string& path, std::string_view bytes, fs::perms access) {
    const std::string folder(base::folder_of(path));
    std::error_code ignored;
    if (!base::is_folder(folder)) {
      if (!base::make_folders(folder)) throw file_fault("write in", root_);
      fs::permissions(as_fs_path(folder), access, ignored);
    }
    const auto fresh = base::format("{}/{}{}", folder, kUnfinished, unique_digest().hex());
    bool done = base::create_new_file(fresh, bytes);
    if (done) {
      fs::permissions(as_fs_path(fresh), access & static_cast<fs::perms>(0666), ignored);
      done = base::rename_file(fresh, path);
    }
    traffic_ += bytes.size();
    if (done) return;
    const auto fault = file_fault("write in", root_);
    base::remove_file(fresh);
    throw Fault(fault);
  }

  void note_growth(const std::string& path, std::int64_t bytes) {
    const auto share = config_.max_bytes == 0 ? INT64_MAX : config_.max_bytes / kSubfolders;
    const auto [grown, is_first] = grown_.try_emplace(std::string(base::folder_of(path)), 0);
    if (!is_first && (grown->second += bytes) < share / 10) return;
    grown->second = 0;
    trim(grown->first, share, path);
  }

  // Removes the least recently used files, and what writers that died have left.
  static void trim(const std::string& folder, std::int64_t share, const std::string& newest) {
    std::multimap<std::int64_t, std::pair<std::string, std::int64_t>> by_use;
    std::int64_t total = 0;
    for (const auto& name : base::list_folder(folder)) {
      const bool unfinished = name.starts_with(kUnfinished);
      if (!name.starts_with("v1-") || (share == INT64_MAX && !unfinished)) continue;
      const auto path = base::join_path(folder, name);
      const auto status = base::link_status(path).value_or(base::FileStatus{});
      const auto size = static_cast<std::int64_t>(status.size);
      if (unfinished) {
        if (status.modified_ns < base::now_ns() - kHourNs) base::remove_file(path);
        continue;
      }
      total += size;
      if (path != newest) by_use.insert({status.modified_ns, {path, size}});
    }
    for (auto file = by_use.begin(); file != by_use.end() && total > share; ++file) {
      base::remove_file(file->second.first);
      total -= file->second.second;
    }
  }

  std::string root_;
  Config config_;
  Traffic& traffic_;
  // What we have written to each subfolder since we trimmed it.
  std::map<std::string, std::int64_t> grown_;
};

}  // namespace

std::unique_ptr<Store> open_folder_store(const Address& address, const Config& config,
                                         Traffic& traffic) {
  return std::make_unique<FolderStore>(address, config, traffic);
}

}  // namespace nvcc_guard::remote
