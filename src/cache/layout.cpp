#include "nvcc_guard/cache/layout.hpp"

#include <map>
#include <mutex>

#include "nvcc_guard/base/disks.hpp"

namespace nvcc_guard::cache {
namespace {

std::string local_folder_for(const std::string& root) {
  if (root.empty() || !base::is_on_network_disk(root)) return root;
  // So that every spelling of the root leads to one daemon.
  base::make_folders(root);
  const auto name = base::digest_of(base::real_path(root).value_or(root)).hex().substr(0, 12);
  for (const auto& stem : base::machine_folder_stems()) {
    if (base::make_private_folder(stem + name)) return stem + name;
  }
  return root;
}

}  // namespace

// Remembered, since each question is a round trip to the file server.
const std::string& Layout::local() const {
  static std::mutex mutex;
  // Never destroyed, since NVRTC's callers may compile while the process ends.
  static auto* const kKnown = new std::map<std::string, std::string>;
  const std::lock_guard lock(mutex);
  if (!kKnown->contains(root)) kKnown->emplace(root, local_folder_for(root));
  return kKnown->at(root);
}

}  // namespace nvcc_guard::cache
