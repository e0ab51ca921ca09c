#include "nvcc_guard/intercept/shadow.hpp"

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/toolkit/locate.hpp"
#include "shadow_parts.hpp"

namespace nvcc_guard::intercept {
namespace {

void mirror(const std::string& from, const std::string& to, std::string_view except) {
  make_folder(to);
  for (const auto& name : base::list_folder(from)) {
    if (!base::same_path(name, except))
      place_likeness(base::join_path(from, name), base::join_path(to, name));
  }
}

}  // namespace

void fail_to_make(const std::string& path) {
  throw base::Error(base::format("cannot make {}: {}", path, base::last_system_error()));
}

void make_folder(const std::string& path) {
  if (!base::make_private_folder(path)) fail_to_make(path);
}

void write_note(const std::string& path, const std::string& text) {
  if (base::read_file(path) == text) return;
  // It would be written through, were it a link into a toolkit.
  base::remove_tree(path);
  if (!base::replace_file(path, text)) fail_to_make(path);
}

std::string make_shadow(const std::string& nvcc, const toolkit::Toolkit& toolkit,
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
    if (!base::status(base::join_path(path, member)) && base::is_folder(real))
      place_likeness(real, path);
  };
  if (!toolkit.include_folders.empty())
    expect("include", toolkit.include_folders.front(), "cuda_runtime.h");
  if (!toolkit.library_folders.empty() && !base::kIsWindows)
    expect("lib64", toolkit.library_folders.back(), "libcudart_static.a");

  write_note(base::join_path(root, toolkit::kShadowNote), absolute);
  place_wrapper(base::join_path(root, "bin/" + base::program_name("nvcc")));
  return root;
}

}  // namespace nvcc_guard::intercept
