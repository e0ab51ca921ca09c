#include <algorithm>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/table.hpp"
#include "nvcc_guard/repair/report.hpp"
#include "nvcc_guard/toolkit/releases.hpp"

namespace nvcc_guard::repair {
namespace {

std::string fatal_warnings(const diag::Diagnostics& diagnostics) {
  Strings options;
  for (const auto& one : diagnostics) {
    // A compiler's driver adds errors of its own, which have no place.
    if (one.severity != diag::Severity::Error || one.file.empty()) continue;
    if (!one.promoted || one.option.empty()) return "";
    const auto* prefix = one.tool == diag::Tool::Edg ? "-diag-suppress=" : "-Wno-error=";
    base::add_unique(options, prefix + one.option);
  }
  if (options.empty()) return "";
  return base::format(
      "its errors are warnings that the build makes fatal, and a newer compiler warns of more; if "
      "they are harmless, add {} to the build's flags",
      base::join(options, " "));
}

// As in -DMAJOR=, where the build's search for a number has found nothing.
std::string empty_macro(const diag::Diagnostic& error, const Strings& arguments) {
  const auto is_said = [&](const std::string& words) {
    return diag::has_parts(error.message, words);
  };
  if (!base::any_of(Strings{"expected*expression", "with no expression", "has no*operand"},
                    is_said))
    return "";
  for (const auto& word : arguments) {
    const auto name =
        base::leading_word(std::string_view(word).substr(word.starts_with("-D") ? 2 : 0));
    if (name.empty() || !word.ends_with(std::string(name) + '=')) continue;
    return base::format(
        "the command defines {} as nothing, so the build may have failed to find its value; give "
        "it one, as a variable of make or in the build's files",
        name);
  }
  return "";
}

std::string error_in_package(const diag::Diagnostic& error) {
  const bool is_global = error.scope.empty() || error.scope == "::";
  const auto name = is_global ? error.subject : error.scope + "::" + error.subject;
  for (const auto& row : base::read_table("packages")) {
    const auto is_named = [&](const std::string& pattern) {
      return diag::fits_name(name, pattern);
    };
    if (base::any_of(base::split(row["names"], " "), is_named)) {
      if (error.kind == diag::Kind::UndefinedSymbol)
        return base::format(
            "{} belongs to {}; link its library, of the release whose headers were used", name,
            row["name"]);
      return base::format(
          "the {1} here does not have {0} as the code uses it; include its header, or use "
          "the release of {1} that the project names",
          name, row["name"]);
    }
    const auto has_file = [&](const std::string& headers) {
      return headers.ends_with("/*") && diag::has_parts('/' + error.file, '/' + headers);
    };
    if (!base::any_of(base::split(row["headers"], " "), has_file)) continue;
    return base::format(
        "its first error is in the headers of {0}; if the project builds elsewhere, this release "
        "of {0} does not fit this compiler, so try another",
        row["name"]);
  }
  return "";
}

std::string toolkit_call(const diag::Diagnostics& diagnostics) {
  for (const auto& one : diagnostics) {
    if (one.severity != diag::Severity::Error || !is_named_as_toolkits(one.subject)) continue;
    if (one.kind == diag::Kind::UndefinedSymbol)
      return base::format(
          "the libraries of this link do not have {}; if it is the toolkit's, an object was built "
          "with another release's headers, so build everything with one",
          one.subject);
    if (one.kind != diag::Kind::BadCall) continue;
    return base::format(
        "a call of {} does not fit this toolkit's; if the project builds elsewhere, use the "
        "release of CUDA that it names",
        one.subject);
  }
  return "";
}

// The last of the major before the newest takes most code, old and new.
std::string other_release(arch::Version in_use) {
  const auto newest = toolkit::known_releases().back();
  const auto settled = toolkit::last_release_of(newest.major - 1);
  return "no repair or advice is known for its errors, but if the project builds elsewhere, "
         "another release of CUDA may take the code" +
         toolkit::way_to_release(in_use == settled ? newest : settled);
}

}  // namespace

const diag::Diagnostic* first_error(const diag::Diagnostics& diagnostics) {
  // A linker's line that ends with a colon only gives the place of the next.
  const auto first = std::find_if(diagnostics.begin(), diagnostics.end(), [](const auto& one) {
    return one.severity == diag::Severity::Error &&
           (one.tool != diag::Tool::Linker || !one.message.ends_with(':'));
  });
  return first == diagnostics.end() ? nullptr : &*first;
}

std::string likely_cause(const diag::Diagnostics& diagnostics, const Strings& arguments,
                         arch::Version in_use) {
  const auto* first = first_error(diagnostics);
  if (first == nullptr) return "";
  if (auto warnings = fatal_warnings(diagnostics); !warnings.empty()) return warnings;
  if (auto macro = empty_macro(*first, arguments); !macro.empty()) return macro;
  if (auto package = error_in_package(*first); !package.empty()) return package;
  for (const auto& row : base::read_table("likely_causes")) {
    if ((row["tool"].empty() || row["tool"] == diag::name_of(first->tool)) &&
        diag::has_parts(first->message, row["says"]) && diag::has_parts(first->file, row["file"]))
      return std::string(row["cause"]);
  }
  if (auto call = toolkit_call(diagnostics); !call.empty()) return call;
  return in_use.major == 0 || first->tool == diag::Tool::Gnu ? "" : other_release(in_use);
}

}  // namespace nvcc_guard::repair
