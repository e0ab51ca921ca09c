#include <array>

#include "missing_parts.hpp"
#include "nvcc_guard/arch/catalogue.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/repair/report.hpp"
#include "nvcc_guard/toolkit/releases.hpp"

namespace nvcc_guard::repair {
namespace {

using diag::Diagnostic;

bool says(const Diagnostic& diagnostic, std::string_view words) {
  return diag::has_parts(words.starts_with('*') ? diagnostic.excerpt : diagnostic.message, words);
}

std::string targets_too_low(const diag::Diagnostics& diagnostics, const arch::Images& images,
                            const toolkit::Machine& machine, arch::Version in_use) {
  const auto needed = capability_needed(diagnostics, in_use);
  arch::Images low;
  arch::Images others;
  for (const auto& image : images)
    (image.source.capability < needed ? low : others).push_back(image);
  if (low.empty()) return "";
  const auto cause =
      base::format("the code needs capability {} or higher, and the build asks for {}",
                   arch::dotted(needed), arch::names(low));
  const auto guard = base::format("put the code behind #if __CUDA_ARCH__ >= {}0", needed);
  Strings targets;
  for (const auto& image : others) base::add_unique(targets, image.target.text());
  for (const auto gpu : machine.gpus) {
    if (gpu < needed)
      return base::format(
          "{}; this machine's {} GPU cannot run it, so {} and give that GPU another way", cause,
          arch::dotted(gpu), guard);
    if (!arch::covers(others, gpu)) base::add_unique(targets, arch::dotted(gpu));
  }
  if (targets.empty()) targets.push_back(arch::dotted(needed) + "+PTX");
  return base::format("{}; drop that from the targets (NVCC_GUARD_TARGETS={} needs no edit), or {}",
                      cause, base::join(targets, ","), guard);
}

// Some instructions exist only for the `a` targets of some GPUs.
std::string target_needs_suffix(const diag::Diagnostics& diagnostics,
                                const toolkit::Machine& machine) {
  for (const auto& row : base::read_table("specific_instructions")) {
    const auto is_it = [&](const Diagnostic& one) {
      return diag::has_parts(one.message,
                             base::format("{}*not supported on .target", row["instruction"]));
    };
    if (!base::any_of(diagnostics, is_it)) continue;
    const auto able = base::split(row["capabilities"], " ");
    const auto local = std::find_if(machine.gpus.begin(), machine.gpus.end(),
                                    [&](auto gpu) { return base::has(able, std::to_string(gpu)); });
    if (local == machine.gpus.end() && !machine.gpus.empty()) {
      return base::format(
          "this machine's {} GPU has no {} instruction; the code needs another way for that GPU",
          arch::dotted(machine.gpus), row["instruction"]);
    }
    return base::format(
        "{0} exists only for one GPU's own target; build the file for that alone, with -gencode "
        "arch=compute_{1}a,code=sm_{1}a",
        row["instruction"], local == machine.gpus.end() ? able.front() : std::to_string(*local));
  }
  return "";
}

bool fits(const base::Row& row, const Diagnostic& diagnostic) {
  return diagnostic.severity == diag::Severity::Error &&
         (row["kind"].empty() || row["kind"] == diag::name_of(diagnostic.kind)) &&
         (row["subjects"].empty() || is_about(diagnostic, row["subjects"])) &&
         says(diagnostic, row["says"]);
}

// The last other release that the message names, or else the last of the major before.
arch::Version release_asked_for(const std::string& message, arch::Version in_use) {
  auto asked = toolkit::last_release_of(in_use.major - 1);
  for (const auto& word : base::split(message, " \"(),<>=")) {
    const auto major = base::to_integer(word).value_or(0);
    const auto named = arch::Version::parse(word).value_or(
        toolkit::last_release_of(static_cast<int>(std::min<std::int64_t>(major, 999))));
    const bool is_release = base::has(toolkit::known_releases(), named) &&
                            (major == 0 || (major == named.major && major != in_use.major));
    if (is_release && named != in_use) asked = named;
  }
  return asked;
}

// As in __vimax3_s32. The host compiler's own begin with __builtin or __is.
bool is_intrinsic(const Diagnostic& diagnostic) {
  const auto& name = diagnostic.subject;
  return diagnostic.tool == diag::Tool::Edg && name.starts_with("__") &&
         !diagnostic.file.starts_with("/usr/") && !name.starts_with("__builtin") &&
         !name.starts_with("__is");
}

// Most removed names have a repair or a row, so below the newest release the name is likely newer.
std::string name_of_other_release(const diag::Diagnostics& diagnostics, arch::Version in_use) {
  constexpr std::array<std::string_view, 5> kScopes{"cooperative_groups", "cub", "cuda", "nvcuda",
                                                    "thrust"};
  const auto newest = toolkit::known_releases().back();
  for (const auto& one : diagnostics) {
    if (in_use.major == 0 || one.severity != diag::Severity::Error ||
        one.kind != diag::Kind::Undeclared ||
        !(is_named_as_toolkits(one.subject) ||
          base::has(kScopes, one.scope.substr(0, one.scope.find(':'))) ||
          (in_use.major < newest.major && is_intrinsic(one))))
      continue;
    return base::format(
        "{} is not declared with CUDA {}; if it is the toolkit's and its header is included, it "
        "belongs to another release{}",
        one.subject, in_use.text(),
        toolkit::way_to_release(in_use < newest ? newest : release_asked_for("", in_use)));
  }
  return "";
}

std::string name_of_other_cudnn(const diag::Diagnostics& diagnostics) {
  for (const auto& one : diagnostics) {
    if (one.severity != diag::Severity::Error || one.kind != diag::Kind::Undeclared ||
        !is_about(one,
                  "CUDNN_* cudnnCreate* cudnnDestroy* cudnnFind* cudnnGet* cudnnSet* cudnn*_t"))
      continue;
    return one.subject +
           " is not declared; if it is cuDNN's and cudnn.h is included, the installed cuDNN is "
           "another release than the project needs";
  }
  return "";
}

std::vector<base::Row> advice_rows() {
  auto rows = base::read_table("advice");
  base::append(rows, base::read_table("build_advice"));
  return rows;
}

std::string way_to_toolkit(std::string_view cell, const Diagnostic& diagnostic,
                           arch::Version in_use) {
  if (cell == "same")
    return toolkit::gcc_for(in_use).empty() ? "" : toolkit::way_to_release(in_use);
  if (cell == "asked")
    return toolkit::way_to_release(release_asked_for(diagnostic.message, in_use));
  const auto release = arch::Version::parse(cell);
  return release && *release != in_use ? toolkit::way_to_release(*release) : "";
}

}  // namespace

bool is_named_as_toolkits(std::string_view name) {
  constexpr std::array<std::string_view, 17> kPrefixes{
      "cu",    "cublas", "cuda",    "cufft",   "curand", "cusolver",  "cusparse",  "npp",  "nvml",
      "nvrtc", "CU_",    "CUBLAS_", "CUDA_R_", "CUFFT_", "CUSOLVER_", "CUSPARSE_", "NVML_"};
  // The driver's types, such as CUgraph.
  if (name.size() > 2 && name.starts_with("CU") && name[2] >= 'a' && name[2] <= 'z') return true;
  return base::any_of(kPrefixes, [&](std::string_view prefix) {
    return name.size() > prefix.size() && name.starts_with(prefix) && name[prefix.size()] >= 'A' &&
           name[prefix.size()] <= 'Z';
  });
}

arch::Capability capability_needed(const diag::Diagnostics& diagnostics, arch::Version in_use) {
  static const auto kFeatures = base::read_table("feature_targets");
  std::int64_t needed = 0;
  for (const auto& diagnostic : diagnostics) {
    if (diagnostic.kind == diag::Kind::TargetTooLow)
      needed = std::max(needed, base::to_integer(diagnostic.subject).value_or(0));
    for (const auto& row : kFeatures) {
      if (in_use.major != 0 && in_use < arch::Version::parse(row["since"]).value_or(in_use))
        continue;
      const auto is_it = [&](const std::string& name) {
        return diagnostic.subject.empty() ? base::contains_word(diagnostic.excerpt, name)
                                          : base::matches(name, diagnostic.subject);
      };
      if (row["says"].empty()
              ? diagnostic.kind == diag::Kind::Undeclared &&
                    base::any_of(base::split(row["names"], " "), is_it)
              : diagnostic.severity == diag::Severity::Error && says(diagnostic, row["says"]))
        needed = std::max(needed, base::to_integer(row["capability"]).value());
    }
  }
  return static_cast<arch::Capability>(std::min<std::int64_t>(needed, 9999));
}

policy::Findings advice_for(const diag::Diagnostics& diagnostics, const arch::Images& images,
                            const toolkit::Machine& machine, arch::Version in_use,
                            const Strings& skipped) {
  policy::Findings findings;
  const auto add = [&](std::string_view id, std::string_view text) {
    if (!text.empty())
      base::add_unique(findings, {policy::Severity::Error, std::string(id), std::string(text)});
  };
  std::vector<bool> is_advised(diagnostics.size());
  for (const auto& row : advice_rows()) {
    std::string text;
    for (std::size_t at = 0; at < diagnostics.size(); ++at) {
      if (is_advised[at] || !fits(row, diagnostics[at])) continue;
      is_advised[at] = true;
      if (text.empty())
        text = std::string(row["advice"]) + way_to_toolkit(row["toolkit"], diagnostics[at], in_use);
    }
    add(row["id"], text);
  }
  add("target-too-low", targets_too_low(diagnostics, images, machine, in_use));
  add("target-needs-suffix", target_needs_suffix(diagnostics, machine));
  if (findings.empty()) add("missing-package", missing_part(diagnostics));
  if (findings.empty() && skipped.empty())
    add("other-release", name_of_other_release(diagnostics, in_use));
  if (findings.empty() && skipped.empty()) add("other-release", name_of_other_cudnn(diagnostics));
  return findings;
}

policy::Findings advice_on_command(const diag::Diagnostics& diagnostics) {
  for (const auto& row : base::read_table("command_advice")) {
    const auto says_it = [&](const Diagnostic& one) {
      return diag::has_parts(one.message, row["says"]);
    };
    if (base::any_of(diagnostics, says_it))
      return {{policy::Severity::Error, "nvcc-command", std::string(row["advice"])}};
  }
  return {};
}

}  // namespace nvcc_guard::repair
