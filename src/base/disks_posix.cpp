#include <sys/statfs.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <array>

#include "nvcc_guard/base/disks.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"

namespace nvcc_guard::base {
namespace {

// As statfs gives them.
constexpr std::array<std::uint32_t, 16> kNetworkDiskTypes{
    0x00006969,  // NFS
    0x0BD00BD0,  // Lustre
    0x47504653,  // GPFS
    0x19830326,  // BeeGFS
    0x00C36400,  // Ceph
    0xAAD7AAEA,  // PanFS
    0x18031977,  // Weka
    0x20030528,  // OrangeFS
    0x5346414F,  // OpenAFS
    0x6B414653,  // kAFS
    0xFF534D42,  // CIFS
    0xFE534D42,  // SMB2
    0x01161970,  // GFS2
    0x7461636F,  // OCFS2
    0x01021997,  // 9P
    0x786F4256,  // VirtualBox's shared folders
};

// FUSE serves local disks too, so its kinds are told apart by name.
constexpr std::uint32_t kFuseType = 0x65735546;
constexpr std::array<std::string_view, 11> kNetworkFuseNames{
    "fuse.ceph-fuse", "fuse.daos",   "fuse.gcsfuse", "fuse.glusterfs", "fuse.juicefs", "fuse.mfs",
    "fuse.quobyte",   "fuse.rclone", "fuse.s3fs",    "fuse.sshfs",     "virtiofs"};

// proc(5): "id parent major:minor root place options... - type source options".
std::string mount_type_of(const std::string& path) {
  const auto device = status(path).value_or(FileStatus{}).device;
  const auto number = format("{}:{}", major(device), minor(device));
  for (const auto& line : split(read_file("/proc/self/mountinfo").value_or(""), "\n")) {
    const auto words = split(line, " ");
    const auto dash = std::find(words.begin(), words.end(), "-");
    if (words.end() - dash > 1 && words.size() > 2 && words[2] == number) return dash[1];
  }
  return "";
}

}  // namespace

bool is_on_network_disk(const std::string& path) {
  struct statfs info {};
  if (::statfs(path.c_str(), &info) != 0) {
    const std::string parent(folder_of(path));
    return parent != path && is_on_network_disk(parent);
  }
  const auto type = static_cast<std::uint32_t>(info.f_type);
  return type == kFuseType ? has(kNetworkFuseNames, mount_type_of(path))
                           : has(kNetworkDiskTypes, type);
}

std::int64_t disk_size(const std::string& folder) {
  struct statfs info {};
  if (::statfs(folder.c_str(), &info) != 0 || info.f_blocks == 0) return INT64_MAX;
  return static_cast<std::int64_t>(info.f_blocks) * info.f_bsize;
}

Strings machine_folder_stems() {
  Strings stems;
  for (const auto* folder : {"/var/tmp", "/tmp", "/dev/shm"}) {
    if (is_folder(folder) && !is_on_network_disk(folder))
      stems.push_back(format("{}/nvcc-guard-{}-", folder, ::geteuid()));
  }
  return stems;
}

std::string host_name() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace nvcc_guard::base
