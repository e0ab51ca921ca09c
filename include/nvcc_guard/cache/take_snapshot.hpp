// Making a Snapshot once a compile is done.
#pragma once

#include <map>
#include <variant>

#include "nvcc_guard/cache/bypass.hpp"
#include "nvcc_guard/cache/snapshot.hpp"
#include "nvcc_guard/cache/source_scan.hpp"

namespace nvcc_guard::cache {

// What some steps read.
struct Inputs {
  // Files that a preprocessor opened.
  Strings sources;
  // Where it looks for headers.
  Strings include_folders;
  // The command's -D and -include options, written as directives.
  std::string command_line_text;
  // Programs, libraries and the like, each of which may be absent.
  Strings others;
  // Files whose size and time were read.
  Strings dated;
  // The host compiler was given a source itself, and not what a preprocessor made of it.
  bool may_use_precompiled = false;

  bool empty() const { return sources.empty() && others.empty() && dated.empty(); }
  Inputs& operator+=(const Inputs& more);
};

using KnownSources = std::map<std::uint64_t, KnownSource>;

// Sources that `known` lacks are read, and added to it. Fails if an input may have changed since
// `started_ns`, when the first step began to read.
std::variant<Snapshot, Bypass> take_snapshot(const Inputs& inputs, std::int64_t started_ns,
                                             const Digester& digest, KnownSources& known);

}  // namespace nvcc_guard::cache
