// The state of every file that a compile read, and of every place where it looked for one.
//
// The wrapper checks a snapshot, not the daemon: a sandbox may see other files at the same paths.
// A file whose stamp is unchanged is not read, and a folder whose stamp is unchanged has gained
// and lost no names, so a hit costs one stat per file and folder.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "nvcc_guard/base/codec.hpp"
#include "nvcc_guard/base/files.hpp"

namespace nvcc_guard::cache {

// A stamp that matches nothing, for what changed too lately for its stamp to be trusted.
constexpr std::uint64_t kNoStamp = 0;

struct Snapshot {
  struct File {
    std::string name;
    base::Digest content;
    std::uint64_t stamp = kNoStamp;

    NVCC_GUARD_FIELDS(name, content, stamp)
  };

  struct Folder {
    std::string path;
    std::uint64_t stamp = kNoStamp;
    std::vector<File> files{};
    // Names that were looked for and not read, each followed by a newline.
    std::string absent{};
    std::string present{};

    // The same for links, whose targets come and go without a change to this folder.
    std::string absent_links{};
    std::string present_links{};

    bool has_names() const {
      return !absent.empty() || !present.empty() || !absent_links.empty() || !present_links.empty();
    }
    NVCC_GUARD_FIELDS(path, stamp, files, absent, present, absent_links, present_links)
  };

  // A file whose size and modification time the result shows, as a cubin's line table does.
  struct Dated {
    std::string path;
    std::string size_and_time;

    // If set, all that counts is whether this file has the same, which holds on other machines too.
    std::string twin{};
    static Dated of(const std::string& path, const std::string& twin = "");
    NVCC_GUARD_FIELDS(path, size_and_time, twin)
  };

  std::vector<Folder> folders;
  std::vector<Dated> dated;

  // The same for equal contents, whatever the stamps.
  base::Digest identity() const;
  Strings paths() const;
  // For one from another machine, where they meant other files.
  void forget_stamps();
  NVCC_GUARD_FIELDS(folders, dated)
};

// Large files' digests come from the daemon. Several threads may call it.
using Digester =
    std::function<std::optional<base::Digest>(const std::string& path, const base::FileStatus&)>;

struct Verdict {
  // The first file that differs; empty if none does.
  std::string changed;
  // Files had to be read, and the snapshot now has their new stamps.
  bool restamped = false;
};

Verdict verify(Snapshot& snapshot, const Digester& digest);

}  // namespace nvcc_guard::cache
