#include "run_ending.hpp"

#include <algorithm>
#include <array>

#include "chosen_toolkit.hpp"
#include "nvcc_guard/base/compiler_names.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/cache/layout.hpp"
#include "nvcc_guard/exec/run_notes.hpp"
#include "nvcc_guard/repair/projects.hpp"
#include "nvcc_guard/toolkit/locate.hpp"
#include "nvcc_guard/toolkit/releases.hpp"
#include "page.hpp"

namespace nvcc_guard::cli {
namespace {

using exec::RunNote;

constexpr std::array<std::string_view, 6> kBuildFiles{"Makefile",  "makefile", "CMakeLists.txt",
                                                      "configure", "setup.py", "meson.build"};

std::string text_of(const std::string& file) {
  constexpr std::size_t kMostBytes = std::size_t{1} << 20U;
  if (!base::is_regular_file(file)) return "";
  auto text = base::read_file(file, kMostBytes).value_or("");
  return text.find('\0') == kNotFound ? text : "";
}

bool seems_to_need_cuda(const Strings& command) {
  const auto words = base::lower(base::join(command, " "));
  return base::contains(words, "cuda") || base::contains(words, "nvcc") ||
         repair::is_in_cuda_project("");
}

// What writes the makefile that a plain make lacks.
std::string first_step_before(const Strings& command) {
  const auto exists = [](const std::string& name) { return base::status(name).has_value(); };
  const auto is_option = [](const std::string& word) {
    return word.starts_with('-') && !word.starts_with("-j");
  };
  if (base::file_name(command.front()) != "make" || base::any_of(command, is_option) ||
      base::any_of(Strings{"GNUmakefile", "Makefile", "makefile"}, exists))
    return "";
  if (exists("configure")) return "./configure";
  return exists("CMakeLists.txt") ? "cmake -B build" : "";
}

}  // namespace

policy::Findings RunEnding::without_ways_to_toolkits(policy::Findings findings) {
  for (auto& finding : findings) {
    advised_ = advised_ || finding.severity == policy::Severity::Error;
    if (const auto release = toolkit::take_way_to_release(finding.message))
      release_ = std::min(release_.value_or(*release), *release);
  }
  return findings;
}

std::string RunEnding::text(const base::ExitStatus& status, bool advised) {
  // A compiler that is the command itself has said all that there is to see.
  const bool is_unexplained = status.code != 0 && !advised && !advised_ && !settings_.quiet &&
                              !settings_.disable &&
                              !base::is_host_compiler(base::file_name(command_.front()));
  const auto seen = is_unexplained ? what_was_seen(status) : "";
  return seen + (release_ ? commands_for(*release_) : "");
}

std::string RunEnding::what_was_seen(const base::ExitStatus& status) {
  const auto step = exec::run_note(RunNote::FailedStep, environment_);
  const auto nvcc = exec::run_note(RunNote::AskedVersion, environment_);
  const auto asked =
      toolkit::recall(nvcc.value_or(""), environment_, cache::Layout{settings_.dir}.probes());
  std::string seen = "no compiler or linker that nvcc-guard saw had failed";
  if (const auto missing = exec::run_note(RunNote::MissingPath, environment_);
      missing && !missing->empty()) {
    seen = *missing;
  } else if (const auto first = step ? "" : first_step_before(command_); !first.empty()) {
    seen = base::format(
        "this folder has no makefile yet; configure the project first, with \"nvcc-guard run -- "
        "{}\"",
        first);
  } else if (const auto cause = exec::run_note(RunNote::LikelyCause, environment_);
             step && cause && !cause->empty()) {
    seen = base::format("{} failed; {}", *step, *cause);
  } else if (step) {
    seen = base::format("{} failed, with errors that no repair or advice is known for", *step);
  } else if (const auto probe = exec::run_note(RunNote::FailedProbe, environment_)) {
    seen = "the last of its tests to fail with the toolkit's folders said: " + *probe;
  } else if (nvcc && asked && !exec::run_note(RunNote::UsedNvcc, environment_)) {
    seen = base::format(
        "it asked for nvcc's release, which is {}, and compiled nothing, so it may refuse that "
        "release",
        asked->version.text());
    release_ = release_known_to_build(asked->version);
  } else if (settings_.nvcc.empty() && toolkit::installed(environment_).empty() &&
             seems_to_need_cuda(command_)) {
    seen = "no CUDA toolkit is installed";
    release_ = toolkit::release_for(machine_to_serve(settings_, environment_));
  }
  const auto log = settings_.log.empty() ? "NVCC_GUARD_LOG=FILE writes a log of each decision"
                                         : "the log is in " + settings_.log;
  return base::format("nvcc-guard: error: {} failed with status {}; {}; {}\n",
                      printable(command_.front()), status.code, printable(seen), printable(log));
}

// The newest older release that the build's own files name, or else the last of the major before.
arch::Version RunEnding::release_known_to_build(arch::Version in_use) const {
  std::string text;
  for (const auto& word : command_) text += word + '\n' + text_of(word);
  for (const auto name : kBuildFiles) text += text_of(std::string(name));
  const auto numbers =
      base::split(base::replace_all(text, "\\.", "."), " \t\r\n\"'|,;()[]{}=<>*-_/^$");
  auto best = toolkit::last_release_of(in_use.major - 1);
  for (const auto release : toolkit::known_releases()) {
    if (release < in_use && base::has(numbers, release.text())) best = release;
  }
  return best;
}

std::string RunEnding::commands_for(arch::Version release) const {
  // The toolkit that has just failed is of no help, though a whole one of its release may be.
  const auto failed = base::real_path(exec::run_note(RunNote::UsedNvcc, environment_).value_or(""));
  const auto is_it = [&](const toolkit::Candidate& one) {
    return one.toolkit.version == release &&
           (one.installation || base::real_path(one.nvcc) != failed);
  };
  const bool is_installed = base::any_of(toolkits_at_hand(settings_, environment_), is_it);
  const bool can_install = !toolkit::gcc_for(release).empty();
  auto text = base::format(
      "nvcc-guard: note: to build with CUDA {}, {}remove what was built or configured so far, and "
      "run:\n",
      release.text(), is_installed || can_install ? "" : "install it from NVIDIA's archive, ");
  if (!is_installed && can_install)
    text += base::format("  nvcc-guard toolkit install {}\n", release.text());
  return text + base::format("  nvcc-guard run --toolkit {} -- {}\n", release.text(),
                             printable(shell_text(command_)));
}

}  // namespace nvcc_guard::cli
