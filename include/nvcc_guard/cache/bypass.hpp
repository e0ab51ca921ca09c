// Why a command, or a part of it, went without the cache (db/bypass_reasons.table).
#pragma once

#include <string_view>

namespace nvcc_guard::cache {

enum class Bypass {
  CacheOff,
  NoDaemon,
  Query,
  Malformed,
  NvccOnlyOption,
  UnknownPlan,
  UnknownToolkit,
  Link,
  Keep,
  OutputNotAFile,
  ShellVariable,
  HostOption,
  UnknownHostCompiler,
  ReadsClock,
  EmbedsFiles,
  InputTooNew,
  InputUnreadable,
  PrecompiledHeader,
  ThinArchive,
  UnknownHeaders,
  NvrtcOption,
  NoAssembler,
  OneOffName,
  CompileFailed,
  StoreFailed,
};

std::string_view name_of(Bypass reason);
// Empty for a name that this version does not know.
std::string_view meaning_of_bypass(std::string_view name);

}  // namespace nvcc_guard::cache
