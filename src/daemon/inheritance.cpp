#include "inheritance.hpp"

#include "nvcc_guard/cache/record.hpp"
#include "nvcc_guard/daemon/protocol.hpp"

namespace nvcc_guard::daemon {
namespace {

std::string twin_in_root(const cache::Layout& layout, const std::string& local_path) {
  return layout.root + local_path.substr(layout.local().size());
}

void copy_from_root(const cache::Layout& layout, const std::string& path) {
  const auto bytes = base::read_file(twin_in_root(layout, path));
  if (bytes && base::make_private_folder(std::string(base::folder_of(path))))
    base::replace_file(path, *bytes);
}

}  // namespace

void inherit_index(const cache::Layout& layout) {
  if (base::status(layout.index_folder())) return;
  if (base::status(twin_in_root(layout, layout.index_file()))) {
    const base::FileLock lock(twin_in_root(layout, layout.daemon_lock()));
    if (lock.usable() && !lock.try_lock()) return;
    copy_from_root(layout, layout.index_file());
    copy_from_root(layout, layout.index_file() + "-wal");
  }
  // Reports move, or every machine would count them.
  for (const auto& name : base::list_folder(twin_in_root(layout, layout.spool()))) {
    if (!name.ends_with(kSpoolEnding)) continue;
    const auto path = base::join_path(layout.spool(), name);
    copy_from_root(layout, path);
    if (base::status(path)) base::remove_file(twin_in_root(layout, path));
  }
}

void inherit_blobs(const cache::Layout& layout, const std::vector<cache::Entry>& entries) {
  const cache::BlobStore blobs(layout.blobs());
  for (const auto& entry : entries) {
    const auto record = cache::unseal(entry.record, entry.id.key).value_or(cache::Record{});
    for (const auto& blob : record.blobs()) {
      if (const auto path = blobs.path(blob.digest); !base::status(path))
        copy_from_root(layout, path);
    }
  }
}

}  // namespace nvcc_guard::daemon
