// How the compilers that a build starts by itself are led to this program.
#include "nvcc_guard/base/compiler_names.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/intercept/shadow.hpp"
#include "shadow_parts.hpp"

namespace nvcc_guard::intercept {
namespace {

constexpr std::string_view kLinksFolder = "nvcc-guard-host-compilers";
constexpr std::string_view kLibrary = "libnvcc-guard-run.so";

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

std::string make_host_compiler_links(const std::string& parent,
                                     const base::Environment& environment) {
  auto links = base::join_path(parent, kLinksFolder);
  make_folder(links);
  for (const auto& folder : environment.search_path()) {
    for (const auto& name : base::list_folder(folder)) {
      if (base::is_host_compiler(name))
        place_likeness(base::own_program(), base::join_path(links, name));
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
  auto library = base::format("{}/lib/nvcc-guard/run/{}", prefix, kLibrary);
  if (!base::is_regular_file(library))
    throw base::Error(base::format("{} is missing; install nvcc-guard again", library));
  // The loader splits the variable at these, and has no quotes.
  if (library.find_first_of(" :") != std::string::npos) {
    const auto folder =
        base::format("{}/{}", base::user_cache_folder({}), base::digest_of(library).hex());
    make_folder(std::string(base::folder_of(folder)));
    make_folder(folder);
    place_likeness(library, base::join_path(folder, kLibrary));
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

}  // namespace nvcc_guard::intercept
