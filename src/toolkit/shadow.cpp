#include "nvcc_guard/toolkit/shadow.hpp"

#include "nvcc_guard/base/compiler_names.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"

namespace nvcc_guard::toolkit {
namespace {

constexpr std::string_view kRealNvcc = "bin/.nvcc-guard-real-nvcc-1";
constexpr std::string_view kLinksFolder = "nvcc-guard-host-compilers";
constexpr std::string_view kLibrary = "libnvcc-guard-run.so";

[[noreturn]] void fail_to_make(const std::string& path) {
  throw base::Error(base::format("cannot make {}: {}", path, base::last_system_error()));
}

void make_folder(const std::string& path) {
  if (!base::make_private_folder(path)) fail_to_make(path);
}

// Another build may be making or using the same link.
void link(const std::string& target, const std::string& path) {
  if (base::link_status(path) && base::real_path(path) == base::real_path(target)) return;
  const auto fresh = base::format("{}.{}", path, base::own_process_id());
  if (!base::make_link(target, fresh) || !base::rename_file(fresh, path)) fail_to_make(path);
}

void mirror(const std::string& from, const std::string& to, std::string_view except) {
  make_folder(to);
  for (const auto& name : base::list_folder(from)) {
    if (name != except) link(base::join_path(from, name), base::join_path(to, name));
  }
}

bool is_a_wrapper(const std::string& path) {
  return base::stem(base::follow_links(path)) == "nvcc-guard";
}

void remove_entries(base::Environment& environment, std::string_view variable,
                    std::string_view ending, std::string_view separators) {
  const auto value = environment.get(variable);
  if (!base::contains(value, ending)) return;
  auto entries = base::split(value, separators);
  std::erase_if(entries, [&](const std::string& entry) { return entry.ends_with(ending); });
  if (entries.empty()) return environment.unset(variable);
  environment.set(variable, base::join(entries, base::kPathListSeparator));
}

}  // namespace

std::string make_shadow(const std::string& nvcc, const Toolkit& toolkit,
                        const std::string& parent) {
  const auto absolute = base::join_path(base::current_folder(), nvcc);
  const auto bin = base::join_path(base::current_folder(), toolkit.bin_folder);
  const std::string real_root(base::folder_of(bin));
  const auto name =
      base::Hasher().add(absolute).add(base::own_program()).finish().hex().substr(0, 12);
  auto root = base::join_path(parent, base::format("cuda-{}-{}", toolkit.version.text(), name));
  make_folder(parent);
  mirror(real_root, root, "bin");
  mirror(bin, base::join_path(root, "bin"), base::program_name("nvcc"));
  // Old makefiles expect these two, and toolkits from conda have them elsewhere.
  const auto expect = [&](std::string_view folder, const std::string& real,
                          std::string_view member) {
    const auto path = base::join_path(root, folder);
    if (!base::status(base::join_path(path, member)) && base::is_folder(real)) link(real, path);
  };
  if (!toolkit.include_folders.empty())
    expect("include", toolkit.include_folders.front(), "cuda_runtime.h");
  if (!toolkit.library_folders.empty())
    expect("lib64", toolkit.library_folders.back(), "libcudart_static.a");

  const auto note = base::join_path(root, kRealNvcc);
  if (base::read_file(note) != absolute) {
    // It would be written through, were it a link into a toolkit.
    base::remove_file(note);
    if (!base::replace_file(note, absolute)) fail_to_make(note);
  }
  link(base::own_program(), base::join_path(root, "bin/" + base::program_name("nvcc")));
  return root;
}

std::optional<std::string> shadowed_nvcc(const std::string& nvcc) {
  return base::read_file(base::join_path(base::folder_of(nvcc), base::file_name(kRealNvcc)));
}

std::string make_host_compiler_links(const std::string& parent,
                                     const base::Environment& environment) {
  auto links = base::join_path(parent, kLinksFolder);
  make_folder(links);
  for (const auto& folder : environment.search_path()) {
    for (const auto& name : base::list_folder(folder)) {
      if (base::is_host_compiler(name)) link(base::own_program(), base::join_path(links, name));
    }
  }
  return links;
}

std::string real_host_compiler(const std::string& name, const base::Environment& environment) {
  if (base::has_folder(name) && base::is_program(name) && !is_a_wrapper(name)) return name;
  for (const auto& folder : environment.search_path()) {
    auto path = base::join_path(folder, base::file_name(name));
    if (base::is_program(path) && !is_a_wrapper(path)) return path;
  }
  throw base::Error(base::format("cannot find the real {} on PATH", base::file_name(name)));
}

void add_interception(base::Environment& environment) {
  const auto prefix = base::folder_of(base::folder_of(base::own_program()));
  auto library = base::format("{}/lib/nvcc-guard/{}", prefix, kLibrary);
  if (!base::is_regular_file(library))
    throw base::Error(base::format("{} is missing; install nvcc-guard again", library));
  // The loader splits the variable at these, and has no quotes.
  if (library.find_first_of(" :") != std::string::npos) {
    const auto folder =
        base::format("{}/{}", base::user_cache_folder({}), base::digest_of(library).hex());
    make_folder(std::string(base::folder_of(folder)));
    make_folder(folder);
    link(library, base::join_path(folder, kLibrary));
    library = base::join_path(folder, kLibrary);
  }
  const auto others = environment.get("LD_PRELOAD");
  environment.set("LD_PRELOAD", others.empty() ? library : others + ':' + library);
  environment.set("_NVCC_GUARD_PROGRAM", base::own_program());
  // The build's own test programs would refuse to start behind any preloaded library.
  const auto options = environment.get("ASAN_OPTIONS");
  environment.set("ASAN_OPTIONS",
                  "verify_asan_link_order=0" + (options.empty() ? "" : ':' + options));
}

void remove_interception(base::Environment& environment) {
  remove_entries(environment, "LD_PRELOAD", kLibrary, ": ");
  remove_entries(environment, "PATH", kLinksFolder, base::kPathListSeparator);
}

}  // namespace nvcc_guard::toolkit
