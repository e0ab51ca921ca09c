// A command of a host compiler or a linker, with the role of each argument (db/gcc_options.table).
#pragma once

#include <initializer_list>
#include <optional>

#include "nvcc_guard/base/environment.hpp"
#include "nvcc_guard/repair/repair.hpp"

namespace nvcc_guard::host {

enum class Role {
  Other,
  Output,
  Language,
  Phase,
  Preprocessor,
  Dependencies,
  Format,
  SideFile,
  Once,
  Link,
  Input
};

// Cl is also clang-cl, and Link is link.exe or lld-link.
enum class Driver { Gcc, Cl, Link, Nvcc };

Role role_named(std::string_view name);

struct HostCommand {
  struct Argument {
    Strings words;
    Role role = Role::Other;
  };

  struct Source {
    // Its place among the arguments.
    std::size_t index = 0;
    repair::Input language = repair::Input::Cxx;
    // It is to be precompiled.
    bool is_header = false;
    // The -x that holds where it stands.
    std::string forced{};
  };

  std::string program;
  std::vector<Argument> arguments{};
  std::vector<Source> sources{};
  Strings inputs{};
  std::string output{};
  bool links = true;
  // -E or -M.
  bool only_preprocesses = false;
  Driver driver = Driver::Gcc;
  // An input is CUDA code, which clang compiles itself. It is not among the sources.
  bool has_cuda = false;

  // The program, and the arguments that have none of these roles.
  Strings without(std::initializer_list<Role> roles) const;
  bool has(Role role) const;
  const std::string& name_of(const Source& source) const {
    return arguments[source.index].words.back();
  }
  // Where a source's object goes under -c.
  std::string object_of(const Source& source) const;

  // Nothing for a command that cannot be run twice, or has no input. Each @file is read in.
  static std::optional<HostCommand> parse(Strings words);
};

// Diagnostics are read in English and in the default format. Others are asked for again.
bool speaks_english(const base::Environment& environment);
void ask_for_english(base::Environment& environment);
// The same words, without those that change the format.
Strings with_default_format(const Strings& words);

}  // namespace nvcc_guard::host
