#include "nvcc_guard/compat/link_repairs.hpp"

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/table.hpp"
#include "nvcc_guard/compat/diagnostics.hpp"
#include "nvcc_guard/policy/repair_names.hpp"

namespace nvcc_guard::compat {
namespace {

// "m" for -lm, libm.a, and a/libm.so.6; empty for any other word.
std::string library_of(std::string_view word) {
  if (word.starts_with("-l") && !word.starts_with("-l:")) return std::string(word.substr(2));
  const auto name = base::file_name(word.starts_with("-l:") ? word.substr(3) : word);
  const bool is_library =
      name.starts_with("lib") && (name.ends_with(".a") || base::contains(name, ".so"));
  return is_library ? std::string(name.substr(3, name.find('.') - 3)) : "";
}

std::optional<Strings> heirs_of(const std::string& library) {
  static const auto kDead = base::read_table("dead_libraries");
  for (const auto& row : kDead) {
    if (base::matches(row[0], library)) return base::split(row[1], " ");
  }
  return std::nullopt;
}

// -l and its name may be two words.
Strings with_joined_libraries(const Strings& arguments) {
  Strings joined;
  for (const auto& word : arguments) {
    if (!joined.empty() && joined.back() == "-l") {
      joined.back() += word;
    } else {
      joined.push_back(word);
    }
  }
  return joined;
}

bool is_not_found(const std::string& word, const Diagnostics& said) {
  return base::any_of(said.lines(), [&](const std::string& line) {
    const bool names_it = line.ends_with(' ' + word) || base::contains(line, ' ' + word + ':') ||
                          base::contains(line, '"' + word + '"');
    return names_it &&
           (base::contains(line, "find") || base::contains(base::lower(line), "no such file"));
  });
}

bool toolkit_has(const std::string& library, const toolkit::Toolkit& toolkit) {
  return base::any_of(toolkit.library_folders, [&](const std::string& folder) {
    const auto stem = base::join_path(folder, "lib" + library);
    return base::is_regular_file(stem + ".so") || base::is_regular_file(stem + ".a");
  });
}

// The launch stubs that nvcc writes today have static variables, which need the C++ library.
bool lacks_only_stub_support(const Diagnostics& said) {
  return said.has_line_with("undefined", "__cxa_guard_") ||
         said.has_line_with("undefined", "__gxx_personality_v0");
}

}  // namespace

bool names_dead_library(std::string_view word) { return heirs_of(library_of(word)).has_value(); }

policy::Findings mend_link(Strings& arguments, std::string_view diagnostics,
                           const toolkit::Toolkit& toolkit, const policy::Settings& settings) {
  // A build may be testing whether a library is there.
  const auto names_cuda = [](const std::string& word) {
    return base::contains(word, "cudart") ||
           (word.starts_with("-L") && base::contains(base::lower(word), "cuda"));
  };
  if (!base::any_of(arguments, names_cuda)) return {};
  const Diagnostics said(diagnostics);
  policy::Findings findings;
  const bool names_a_folder =
      base::any_of(arguments, [](const std::string& word) { return word.starts_with("-L"); });
  Strings mended;
  Strings last;
  for (const auto& word : with_joined_libraries(arguments)) {
    const auto library = library_of(word);
    const bool lost = !library.empty() && is_not_found(word, said);
    const auto heirs = lost ? heirs_of(library) : std::nullopt;
    const auto folder =
        toolkit.library_folders.empty() ? "" : "-L" + toolkit.library_folders.back();
    if (lost && names_a_folder && toolkit_has(library, toolkit) && !base::has(arguments, folder) &&
        settings.allows("missing-folders")) {
      mended.push_back("-l" + library);
      for (const auto& one : toolkit.library_folders) base::add_unique(last, "-L" + one);
      base::add_unique(findings, policy::repair_used("missing-folders",
                                                     "the toolkit's library folders are searched "
                                                     "last, since the command's are out of date"));
    } else if (heirs && settings.allows("dead-libraries")) {
      for (const auto& heir : *heirs) mended.push_back("-l" + heir);
      base::add_unique(
          findings,
          policy::repair_used(
              "dead-libraries",
              base::format("this toolkit has no {} library, and the program links without it",
                           library)));
    } else {
      mended.push_back(word);
    }
  }
  if (lacks_only_stub_support(said) && arguments.back() != "-lstdc++" &&
      settings.allows("cxx-library")) {
    last.emplace_back("-lstdc++");
    findings.push_back(policy::repair_used("cxx-library"));
  }
  base::append(mended, last);
  if (!findings.empty()) arguments = mended;
  return findings;
}

policy::Finding dead_library_needed() {
  return {
      policy::Severity::Error, "dead-library-needed",
      "the link names a library that this toolkit does not have, and fails without it too; port "
      "the calls that are undefined above, or use a toolkit that has it"};
}

}  // namespace nvcc_guard::compat
