// One nvcc command, from argv, options files and the NVCC_*_FLAGS variables.
//
// nvcc unquotes a word differently in each of those places. So every argument remembers where it
// came from and how it was written, and goes back to nvcc the same way.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/cmdline/options.hpp"
#include "nvcc_guard/cmdline/words.hpp"

namespace nvcc_guard::cmdline {

// What nvcc is given.
struct CommandLine {
  Strings arguments;
  std::string prepend_flags{};
  std::string append_flags{};

  bool operator==(const CommandLine&) const = default;
};

enum class Section { Prepended, Arguments, Appended };

struct Argument {
  // The option's long name; empty for an input file or an option that we don't know.
  std::string name;
  std::string value;
  Role role = Role::None;
  // One word, or two where the value stands apart.
  Strings spelling{};
  Section section = Section::Arguments;
  bool from_file = false;

  bool is_input() const { return name.empty() && !value.starts_with('-'); }
  bool operator==(const Argument&) const = default;
};

// An argument of our own making. An empty value makes a flag.
Argument make_option(std::string_view long_name, std::string_view value = "");

enum class Phase { Dependencies, Preprocess, Ptx, Cubin, Fatbin, Compile, DeviceLink, Link };

struct Invocation {
  std::vector<Argument> arguments;

  bool has(std::string_view name) const;
  bool has(Role role) const;
  Strings values(std::string_view name) const;
  std::optional<std::string> last(std::string_view name) const;
  Strings inputs() const;
  // The inputs that hold device code to compile: CUDA C++ or PTX.
  Strings device_sources() const;
  Phase phase() const;
  // What a command with one product writes in the usual cases: any dependency file, then that.
  Strings outputs() const;

  void remove(Role role);
  bool operator==(const Invocation&) const = default;
};

// Returns a file's first `limit` bytes.
using FileReader = std::function<std::optional<std::string>(const std::string&, std::size_t limit)>;

constexpr std::size_t kMostOptionsFileBytes = std::size_t{16} * 1024 * 1024;
constexpr std::size_t kMostOptionsFileNesting = 15;
constexpr std::size_t kMostOptionsFiles = 4096;

// Fails on what nvcc should report itself. Throws Error for options files past the limits above.
base::Result<Invocation> parse(const CommandLine& command, const FileReader& read,
                               const Options& more_options = {});

// Stores an options file and returns its path.
using FileWriter = std::function<std::string(const std::string& content)>;

CommandLine render(const Invocation& invocation, const FileWriter& write);

}  // namespace nvcc_guard::cmdline
