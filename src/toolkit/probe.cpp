#include "memo.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/interrupt.hpp"
#include "nvcc_guard/base/process.hpp"
#include "nvcc_guard/base/table.hpp"
#include "nvcc_guard/diag/transcript.hpp"
#include "nvcc_guard/toolkit/locate.hpp"
#include "nvcc_guard/toolkit/toolkit.hpp"

namespace nvcc_guard::toolkit {
namespace {

// The text between a label and the next of `ends`.
std::string_view after(std::string_view text, std::string_view label, std::string_view ends) {
  const auto at = text.find(label);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + label.size());
  return text.substr(0, text.find_first_of(ends));
}

// NVIDIA's profile puts each in quotes, and Debian's does not.
Strings folders_in(std::string_view flags) {
  Strings folders;
  for (const auto& word : base::split(flags, base::contains(flags, "\"") ? "\"" : " ")) {
    auto folder = word.starts_with("-I") || word.starts_with("-L") ? word.substr(2) : word;
    folder = base::generic_path(base::replace_all(folder, "/LIBPATH:", ""));
    if (base::is_absolute(folder)) folders.push_back(folder);
  }
  return folders;
}

class Prober {
 public:
  Prober(const std::string& nvcc, const base::Environment& environment)
      : nvcc_(nvcc),
        environment_(environment_for(nvcc, environment)),
        scratch_(base::temporary_folder(environment)) {
    for (const auto* name :
         {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "INCLUDES", "SYSTEM_INCLUDES", "LIBRARIES"})
      environment_.unset(name);
    environment_.set_temporary_folder(scratch_.path());
  }

  base::Result<Toolkit> run() {
    const auto version = arch::Version::parse(after(ask({nvcc_, "--version"}), "release ", ",\n"));
    if (!version || arch::supported_by(*version).empty()) {
      return base::Failure{"it reports no CUDA release"};
    }
    toolkit_ = Toolkit::from_catalogue(*version);
    read_help(ask({nvcc_, "--help"}));
    find_real_nvcc();
    try_newer_flags();
    toolkit_.assembles_lockstep =
        assemble(toolkit_.desktop().back(), "sm_61", kMasklessKernel).status.ok();
    for (const auto& arch : toolkit_.architectures) {
      if (arch.plain() && !toolkit_.limits(arch.capability)) measure_limits(arch.capability);
    }
    return toolkit_;
  }

 private:
  static constexpr std::string_view kMasklessKernel =
      ".entry k() { .reg .b32 v; shfl.up.b32 v, v, 1, 0; ret; }\n";

  base::Captured capture(Strings arguments) {
    base::Captured result{{.code = 127}};
    try {
      result = base::run_and_capture({std::move(arguments), environment_});
    } catch (const base::Error& error) {
      result.errors = error.what();
    }
    base::throw_if_interrupted();
    return result;
  }

  std::string ask(Strings arguments) {
    const auto answer = capture(std::move(arguments));
    return base::as_utf8(answer.output + answer.errors);
  }

  // Tools take some flags for a few releases before --help lists them.
  void try_newer_flags() {
    for (const auto& row : base::read_table("changed_flags")) {
      if (!row["from"].empty()) continue;
      const auto flag = base::split(row["spellings"], " ").front();
      if (diag::rejects_option(ask({toolkit_.program(row["tool"]), flag})))
        toolkit_.unknown_flags.push_back(base::format("{} {}", row["tool"], flag));
    }
  }

  void read_help(const std::string& help) {
    // --list-gpu-code leaves out the names with a suffix.
    if (auto listed = architectures_in_help(help); !listed.empty()) {
      toolkit_.architectures = std::move(listed);
    }
    for (const auto& option : cmdline::options_in_help(help)) {
      const auto same = [&](const auto& known) { return known.long_name == option.long_name; };
      if (!base::any_of(cmdline::known_options(), same)) toolkit_.new_options.push_back(option);
    }
  }

  void find_real_nvcc() {
    const auto plan = ask({nvcc_, "--dryrun", "-ptx", "probe.cu"});
    const auto here = after(plan, "#$ _HERE_=", "\r\n");
    toolkit_.bin_folder = base::generic_path(here.empty() ? base::folder_of(nvcc_) : here);
    toolkit_.include_folders = folders_in(after(plan, "#$ INCLUDES=", "\r\n"));
    // With no host compiler on PATH, nvcc stops before it says.
    if (const auto usual = toolkit_.bin_folder + "/../include";
        here.empty() && base::is_folder(usual))
      toolkit_.include_folders.push_back(usual);
    base::append(toolkit_.include_folders, folders_in(after(plan, "#$ SYSTEM_INCLUDES=", "\r\n")));
    toolkit_.library_folders = folders_in(after(plan, "#$ LIBRARIES=", "\r\n"));
    if (const auto arch = arch::Arch::parse(after(plan, " -arch compute_", " "))) {
      toolkit_.default_architecture = *arch;
    }
    const auto path = after(plan, "#$ PATH=", "\r\n");
    const auto added = path.substr(0, path.rfind(environment_.get("PATH")));
    toolkit_.program_folders = base::split(base::generic_path(added), base::kPathListSeparator);
    find_root();
  }

  void find_root() {
    auto& root = toolkit_.root = std::string(base::folder_of(toolkit_.bin_folder));
    const auto has = [](std::string_view folder, const std::string& name) {
      return base::status(base::join_path(folder, name)).has_value();
    };
    for (auto folder = root; base::folder_of(folder) != folder;
         folder = std::string(base::folder_of(folder))) {
      if (!has(folder, "bin/" + base::program_name("ptxas"))) continue;
      root = folder;
      break;
    }
    toolkit_.shares_root = has(root, "conda-meta") || has(root, "bin/env");
    auto candidates = toolkit_.include_folders;
    candidates.push_back(base::join_path(root, "include"));
    const auto found = std::find_if(candidates.begin(), candidates.end(), [&](const auto& folder) {
      return has(folder, "cuda_runtime.h");
    });
    if (found != candidates.end()) toolkit_.header_folder = *found;
  }

  base::Captured assemble(arch::Capability real, std::string_view target, std::string_view body) {
    const auto file = base::join_path(scratch_.path(), "probe.ptx");
    // Or a full disk would be remembered as something that the toolkit cannot do.
    if (!base::write_file(
            file, base::format(".version 6.0\n.target {}\n.address_size 64\n{}", target, body)))
      throw base::Error(base::format("cannot write {}: {}", file, base::last_system_error()));
    return capture({toolkit_.program("ptxas"), base::format("-arch=sm_{}", real), file, "-o",
                    base::join_path(scratch_.path(), "probe.cubin")});
  }

  // ptxas names each kernel whose bounds are out of range, so one run tries them all.
  void measure_limits(arch::Capability capability) {
    constexpr int kMost = 64;
    constexpr int kLargeBlock = 256;
    std::string body;
    for (int blocks = 1; blocks <= kMost; ++blocks) {
      for (const int threads : {1, kLargeBlock}) {
        body += base::format(".entry k{0}_{1}() .maxntid {0},1,1 .minnctapersm {1} {{ ret; }}\n",
                             threads, blocks);
      }
    }
    const auto result = assemble(capability, "sm_70", body);
    const auto most_blocks = [&](int threads) {
      int blocks = 1;
      while (blocks < kMost && !base::contains_word(result.errors + result.output,
                                                    base::format("k{}_{}", threads, blocks + 1))) {
        ++blocks;
      }
      return blocks;
    };
    if (!result.status.ok()) return;
    toolkit_.new_limits.push_back(
        {capability, {most_blocks(kLargeBlock) * kLargeBlock, most_blocks(1)}});
  }

  std::string nvcc_;
  base::Environment environment_;
  base::TemporaryFolder scratch_;
  Toolkit toolkit_;
};

}  // namespace

std::vector<arch::Arch> architectures_in_help(std::string_view help) {
  std::vector<arch::Arch> found;
  // The prose around these lists names retired targets too.
  constexpr std::string_view kLabel = "Allowed values for this option:";
  for (auto at = help.find(kLabel); at != std::string_view::npos; at = help.find(kLabel, at + 1)) {
    for (const auto& value : base::split(after(help.substr(at), kLabel, "."), "', \r\n")) {
      if (const auto target = arch::Target::parse(value)) base::add_unique(found, target->arch);
    }
  }
  std::sort(found.begin(), found.end());
  return found;
}

base::Result<Toolkit> probe(const std::string& nvcc, const base::Environment& environment) {
  try {
    return Prober(nvcc, environment).run();
  } catch (const base::Error& error) {
    return base::Failure{error.what()};
  }
}

base::Result<Toolkit> recall(const std::string& nvcc, const base::Environment& environment,
                             const std::string& memo_folder) {
  base::Hasher question;
  question.add("toolkit").add(nvcc).add(stamp_text(nvcc));
  if (is_script(nvcc)) {
    // It may choose a toolkit by these.
    for (const char* name : {"CUDA_HOME", "CUDA_PATH", "PATH"}) question.add(environment.get(name));
  }
  const Memo memo(memo_folder, question);
  if (auto remembered = memo.read<Toolkit>()) return *remembered;
  auto toolkit = probe(nvcc, environment);
  if (toolkit) memo.write(*toolkit, {toolkit->program("nvcc"), toolkit->program("ptxas")});
  return toolkit;
}

}  // namespace nvcc_guard::toolkit
