#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/table.hpp"
#include "nvcc_guard/compat/overrides.hpp"
#include "nvcc_guard/compat/survey.hpp"
#include "supplied.hpp"
#include "text_edits.hpp"

namespace nvcc_guard::compat {
namespace {

// Without a macro's parameters.
std::string_view bare_name(std::string_view name) { return name.substr(0, name.find('(')); }

// The lookup of a driver's function gives the newest version that the toolkit knows.
std::string newest_version_of(const std::string& type, std::string_view text) {
  const auto stem = type + "_v";
  std::int64_t newest = 0;
  for (auto at = base::find(text, stem); at != std::string_view::npos;
       at = base::find(text, stem, at + 1)) {
    const auto rest = text.substr(at + stem.size(), 8);
    newest = std::max(newest, base::to_integer(rest.substr(0, rest.find(')'))).value_or(0));
  }
  return newest == 0 ? "" : stem + std::to_string(newest);
}

class Chooser {
 public:
  Chooser(Repairs& repairs, const Evidence& evidence, const Surroundings& surroundings)
      : repairs_(repairs),
        evidence_(evidence),
        said_(evidence.diagnostics),
        around_(surroundings) {}

  void run() {
    if (const auto header = said_.missing_header(); !header.empty()) find_header(header);
    const auto before = repairs_;
    match_symptoms();
    match_misses();
    if (around_.language == Language::Cuda) {
      match_collisions();
      if (said_.blames_a_call() || repairs_.contains("old-intrinsics")) match_hidden_intrinsics();
    }
    if (said_.blames_a_call()) {
      const auto tokens = own_tokens(evidence_.text(), around_);
      for (const auto& name : changed_calls_in(tokens, said_, around_.toolkit.version))
        add("changed-calls", name);
    }
    if (base::any_of(said_.lines(),
                     [&](const std::string& line) { return is_toolkit_warning(line); }))
      add("toolkit-warnings", "");
    // Other code is none of our business.
    if (repairs_ != before && !uses_toolkit()) repairs_ = before;
    const auto includes_early = [](const Repairs& repairs) {
      return repairs.contains("lost-includes") || repairs.contains("cccl-names");
    };
    if (includes_early(repairs_) && !includes_early(before) && evidence_.text_with_macros)
      repairs_[std::string(kEarlyMacros)] = early_macros(evidence_.text_with_macros(), around_);
  }

 private:
  void add(std::string_view repair, std::string_view item) {
    if (around_.settings.allows(repair)) repairs_[std::string(repair)].emplace(item);
  }

  bool in_toolkit(std::string_view text) const {
    return base::any_of(foreign_folders({}, around_), [&](const std::string& folder) {
      return base::contains(text, folder + '/');
    });
  }

  bool uses_toolkit() const {
    if (around_.language == Language::Cuda) return true;
    const auto& text = evidence_.text();
    return in_toolkit(text) || base::contains(text, "/driver_types.h\"") ||
           base::contains(text, "CUresult") ||
           base::any_of(said_.lines(), [&](const std::string& line) { return in_toolkit(line); });
  }

  bool is_toolkit_warning(std::string_view line) const {
    const auto file = line.substr(0, line.find(':'));
    return base::contains(line, "[-Werror") && !base::contains(line, "deprecated-declarations") &&
           (in_toolkit(file) || in_toolkit(base::real_path(std::string(file)).value_or("")));
  }

  void find_header(const std::string& header) {
    const auto is_in = [&](const std::string& folder) {
      return base::is_regular_file(base::join_path(folder, header));
    };
    if (base::is_absolute(header)) return;
    // A build may be testing whether CUDA is there, or mean another library's header.
    const auto names_cuda = [](const std::string& word) {
      return word.starts_with("-D__NVCC__") ||
             (base::contains(word, "/") && base::contains(base::lower(word), "cuda"));
    };
    const auto& arguments = evidence_.arguments;
    if (std::none_of(arguments.begin() + (arguments.empty() ? 0 : 1), arguments.end(),
                     names_cuda) &&
        !base::any_of(said_.lines(), [&](const std::string& line) { return in_toolkit(line); }))
      return;
    if (base::any_of(around_.toolkit.include_folders, is_in)) {
      add("missing-folders", "");
    } else if (is_in(base::join_path(around_.shim_folder, "moved"))) {
      add("moved-headers", "-idirafter {shims}/moved");
    } else if (is_in(base::join_path(around_.shim_folder, "samples"))) {
      add("sample-helpers", "-idirafter {shims}/samples");
    }
  }

  bool suits_command(std::string_view repair, std::string_view item) const {
    if (repair == "low-target" && !item.starts_with('-'))
      return around_.toolkit.version < arch::Version{12, 2};
    if (repair == "half-on-host") return around_.language == Language::Cxx;
    const auto sets_dialect = [](const std::string& word) { return base::contains(word, "-std="); };
    return repair != "old-dialect" || !base::any_of(evidence_.arguments, sets_dialect);
  }

  void match_symptoms() {
    static const auto kSymptoms = base::read_table("symptoms");
    for (const auto& row : kSymptoms) {
      if (said_.has_line_with(row[1], row[2]) && suits_command(row[0], row[3])) add(row[0], row[3]);
    }
  }

  bool is_missed(std::string_view scope, const std::string& name) const {
    return base::any_of(said_.misses(), [&](const Miss& miss) {
      if (!base::has(miss.words, name)) return false;
      if (scope.empty()) return !miss.of_member;
      return base::has(miss.words, scope) ||
             (!miss.of_member &&
              base::contains(evidence_.text(), base::format("using namespace {};", scope)));
    });
  }

  void match_misses() {
    static const auto kRenamed = base::read_table("renamed");
    static const auto kSupplied = base::read_table("supplied_names");
    static const auto kLost = base::read_table("lost_includes");
    if (said_.misses().empty()) return;
    for (const auto& row : kRenamed) {
      if (is_missed("", std::string(bare_name(row[0]))))
        add("renamed", base::format("-D{}={}", row[0], row[1]));
    }
    for (const auto& miss : said_.misses()) {
      for (const auto& word : miss.words) {
        const auto newest =
            word.starts_with("PFN_cu") ? newest_version_of(word, evidence_.text()) : "";
        if (!newest.empty()) add("renamed", base::format("-D{}={}", word, newest));
      }
    }
    for (const auto& row : kSupplied) {
      for (const auto& name : base::split(row[4], " ")) {
        if (is_missed(row[3], name)) add(row[0], qualified(row[3], name));
      }
    }
    for (const auto& row : kLost) {
      const auto missed = [&](const std::string& name) { return is_missed(row[1], name); };
      if (around_.language != Language::C && base::any_of(base::split(row[2], " "), missed) &&
          !is_supplied_half(row[0]))
        add("lost-includes", row[0]);
    }
  }

  // The header's functions of those names have another meaning.
  bool is_supplied_half(std::string_view header) const {
    return header == "cuda_fp16.h" && repairs_.contains("half-bits");
  }

  // A program's own overload keeps the compiler from missing the name, and may take its calls.
  void match_hidden_intrinsics() {
    Strings names;
    for (const auto& row : base::read_table("supplied_names")) {
      if (row[0] == "old-intrinsics") base::append(names, base::split(row[4], " "));
    }
    const auto tokens = own_tokens(evidence_.text(), around_);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const bool member = tokens[at - 1] == "." || tokens[at - 1] == "->";
      if (tokens[at + 1] != "(" || member || !base::has(names, tokens[at])) continue;
      if (repairs_.contains("old-intrinsics") ||
          said_.blames_call(tokens[at], tokens.line(at), tokens.line(at)))
        add("old-intrinsics", tokens[at]);
    }
  }

  // This error names no function.
  void match_return_types() {
    for (const auto& place : said_.places_of("distinguished by return type alone")) {
      const auto& text = evidence_.text();
      const Tokens tokens(text, plan::regions_of(text),
                          [&](const plan::Region& region) { return region.file == place.first; });
      for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens.line(at) != place.second || !tokens.is_name(at) || tokens[at + 1] != "(")
          continue;
        if (tokens[at].starts_with("__attribute") || tokens[at] == "__declspec") {
          at = std::min(tokens.partner(at + 1), tokens.size());
          continue;
        }
        add("own-definition", tokens[at]);
        break;
      }
    }
  }

  void match_collisions() {
    match_return_types();
    for (const auto& name : colliding_names(base::join(said_.lines(), "\n"))) {
      // The warp shim has its own way to make room.
      if (!names_maskless_intrinsic('"' + name + '"')) add("own-definition", name);
    }
  }

  Repairs& repairs_;
  const Evidence& evidence_;
  const Diagnostics& said_;
  const Surroundings& around_;
};

}  // namespace

void choose_repairs(Repairs& repairs, const Evidence& evidence, const Surroundings& surroundings) {
  Chooser(repairs, evidence, surroundings).run();
}

bool calls_removed_function(std::string_view object) {
  // A symbol's name may share its ending with another's, so only that end is certain.
  const auto holds = [&](std::string_view name) {
    return name.starts_with("cu") && base::contains(object, std::string(name) + '\0');
  };
  if (!base::contains(object, "cu")) return false;
  const auto renamed = [&](const base::Row& row) { return holds(bare_name(row[0])); };
  const auto supplied = [&](const base::Row& row) {
    return base::any_of(base::split(row[4], " "), holds);
  };
  return base::any_of(base::read_table("renamed"), renamed) ||
         base::any_of(base::read_table("supplied_names"), supplied);
}

}  // namespace nvcc_guard::compat
