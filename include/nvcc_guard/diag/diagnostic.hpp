// What a compiler or a linker said, as values. No other module reads a tool's messages.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::diag {

// gcc and clang share one format. NVRTC's is that of nvcc's front end, EDG. Driver is nvcc, gcc or
// clang speaking of a command, and Guard is what we find in code that a tool accepted.
enum class Tool { Edg, Gnu, Cl, Ptxas, Linker, Driver, Guard };

enum class Severity { Note, Warning, Error };

// db/diagnostics.table has each tool's words for these.
enum class Kind {
  Other,
  Undeclared,
  BadCall,
  Ambiguous,
  Redefinition,
  Deprecated,
  MissingHeader,
  ErrorDirective,
  MissingLibrary,
  UndefinedSymbol,
  // The subject is the capability that an instruction needs.
  TargetTooLow,
  MasklessCode,
  ExcessBounds,
};

std::string_view name_of(Tool tool);
std::string_view name_of(Kind kind);
std::optional<Kind> kind_named(std::string_view name);

struct Location {
  std::string file;
  std::int64_t line = 0;

  bool operator==(const Location&) const = default;
};

struct Diagnostic {
  Tool tool = Tool::Guard;
  Severity severity = Severity::Error;
  Kind kind = Kind::Other;
  std::string file{};
  std::int64_t line = 0;
  // 0 where the tool gives none.
  std::int64_t column = 0;
  // A name without its scope or parameters, a header or a library. Empty if the tool names none.
  std::string subject{};
  // The namespace or the class in which the subject was looked for, or "::".
  std::string scope{};
  // Without colours, and with " for quotes of every style.
  std::string message{};
  // The message with its notes and source lines.
  std::string excerpt{};
  // The warning's name, as in "undef", or its number.
  std::string option{};
  // A warning that the command makes an error.
  bool promoted = false;
  // What its notes point at.
  std::vector<Location> related{};
};

using Diagnostics = std::vector<Diagnostic>;

// Reads any mix of tools, in English but for Microsoft's, and passes over what it does not know.
Diagnostics parse(std::string_view output);

// One line, for the log.
std::string to_text(const Diagnostic& diagnostic);

bool has_kind(const Diagnostics& diagnostics, Kind kind);

// Whether the whole name fits the pattern, in which a * stands for any text.
bool fits_name(std::string_view name, std::string_view pattern);
// Whether the subject fits one of the patterns, which spaces separate.
bool is_about(const Diagnostic& diagnostic, std::string_view patterns);

// Whether the text has the pattern's parts in order. A * stands between them.
bool has_parts(std::string_view text, std::string_view pattern);

}  // namespace nvcc_guard::diag
