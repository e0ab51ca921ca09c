#include <array>

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/compat/overrides.hpp"
#include "nvcc_guard/compat/survey.hpp"
#include "supplied.hpp"
#include "text_edits.hpp"

namespace nvcc_guard::compat {
namespace {

// C23 gave these to the C library, and toolkits before 13.1 declare them without noexcept.
constexpr std::array<std::string_view, 6> kNewMath{"cospi",  "cospif", "rsqrt",
                                                   "rsqrtf", "sinpi",  "sinpif"};
constexpr std::array<std::string_view, 6> kLaunchers{
    "cudaLaunch",         "cudaLaunchCooperativeKernel", "cudaLaunchKernel",
    "cudaLaunchKernelEx", "cudaLaunchKernelExC",         "cudaGraphAddKernelNode"};

Tokens tokens_of(const std::string& text, const Surroundings& surroundings, bool foreign) {
  const auto regions = plan::regions_of(text);
  const auto folders = foreign_folders(regions, surroundings);
  return {text, regions,
          [&](const plan::Region& region) { return is_foreign(region, folders) == foreign; }};
}

void use_shims_for(Tokens& tokens, std::initializer_list<std::string_view> names) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (base::has(names, tokens[at])) tokens.insert_before(at, "__nvcc_guard_");
  }
}

// A texture's settings may have changed since it was bound.
void prepare_textures_for_launches(Tokens& tokens) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const auto name = tokens[at].substr(0, tokens[at].find("_ptsz"));
    const auto close = tokens.partner(at + 1);
    if (!base::has(kLaunchers, name) || tokens[at + 1] != "(" || close == Tokens::kNone) continue;
    if (tokens.is_name(at - 1) && tokens[at - 1] != "return" && tokens[at - 1] != "else") continue;
    tokens.insert_before(tokens[at - 1] == "::" ? at - 1 : at, "(__nvcc_guard_may_launch()?");
    tokens.insert_after(close, ":__nvcc_guard_last_error)");
  }
}

void let_new_math_throw(Tokens& tokens) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!base::has(kNewMath, tokens[at]) || tokens[at + 1] != "(" ||
        tokens.partner(at + 1) == Tokens::kNone)
      continue;
    const auto next = tokens.partner(at + 1) + 1;
    if (tokens[next] != "noexcept" && tokens[next] != "throw") continue;
    tokens.erase(next, tokens[next + 1] == "(" ? tokens.partner(next + 1) : next);
  }
}

void edit_program(Tokens& tokens, const Repairs& repairs, const Surroundings& surroundings) {
  if (const auto calls = repairs.find("changed-calls"); calls != repairs.end())
    adapt_calls(tokens, calls->second, surroundings);
  if (const auto fields = repairs.find("removed-fields"); fields != repairs.end()) {
    wrap_field_reads(tokens, fields->second, surroundings.language);
    if (fields->second.rbegin()->starts_with("cudaPointerAttributes"))
      use_shims_for(tokens, {"cudaPointerGetAttributes"});
  }
  if (repairs.contains("sync-depth")) use_shims_for(tokens, {"cudaDeviceSetLimit"});
  if (repairs.contains("old-syntax")) shed_old_syntax(tokens);
  if (repairs.contains("libc-math")) let_new_math_throw(tokens);
  if (repairs.contains("textures")) {
    use_shims_for(tokens, {"cudaGetLastError", "cudaPeekAtLastError"});
    prepare_textures_for_launches(tokens);
  }
}

bool has_half_member(const Repairs& repairs) {
  return base::any_of(shims_for(repairs),
                      [](const Shim& shim) { return shim.file == "half_bits.h"; });
}

void drop_deprecations(Tokens& tokens) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const bool in_attribute =
        tokens[at - 1] == tokens[at - 2] && tokens[at - 1].find_first_of("([") == 0;
    if (!in_attribute || (tokens[at] != "deprecated" && tokens[at] != "__deprecated__")) continue;
    tokens.erase(at, tokens[at + 1] == "(" ? tokens.partner(at + 1) : at);
  }
}

// The first protected member after the struct's name is its bits. An integer sets them, as it did
// in braces; an unsigned int is refused, since it would be meant for both halves of a half2.
void show_half_bits(Tokens& tokens, Language language) {
  constexpr std::string_view kBoth = base::kIsWindows
                                         ? "__declspec(__host__) __declspec(__device__)"
                                         : "__attribute__((host, device))";
  const auto places = language == Language::Cuda ? kBoth : "";
  bool in_half = false;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    in_half = in_half || (tokens[at] == "__half" && tokens[at + 1] == "{");
    if (!in_half || tokens[at] != "protected" || tokens[at + 4] != "__x") continue;
    tokens.replace(at, "public");
    tokens.insert_after(at + 1, " union {");
    tokens.insert_after(at + 5,
                        base::format(" unsigned short x; }}; {0} __half(unsigned short __b) : "
                                     "__x(__b) {{}} {0} __half(int __b) : __x(__b) {{}}",
                                     places));
    return;
  }
}

}  // namespace

Tokens own_tokens(const std::string& text, const Surroundings& surroundings) {
  return tokens_of(text, surroundings, false);
}

// gcc names system headers by their real paths, where those are shorter.
Strings foreign_folders(const std::vector<plan::Region>& regions,
                        const Surroundings& surroundings) {
  Strings folders = surroundings.toolkit.include_folders;
  folders.push_back(surroundings.shim_folder);
  for (const auto& region : regions) {
    const auto name = base::file_name(region.file);
    if (name != "cuda_runtime.h" && name != "cuda_runtime_api.h") continue;
    folders.emplace_back(base::folder_of(region.file));
    break;
  }
  for (const auto& folder : Strings(folders))
    base::add_unique(folders, base::real_path(folder).value_or(folder));
  return folders;
}

// After `using namespace thrust`, these two name Thrust's own namespaces as well.
std::string mend_stub(std::string stub, const Repairs& repairs) {
  if (!repairs.contains("thrust-namespace")) return stub;
  for (const std::string_view name : {"cub", "cuda"}) {
    for (auto at = base::find_word(stub, name); at != kNotFound;
         at = base::find_word(stub, name, at + 4)) {
      if (at > 0 && stub[at - 1] != ':' && stub.compare(at + name.size(), 2, "::") == 0)
        stub.insert(at, " ::");
    }
  }
  return stub;
}

policy::Findings doubts_about(const std::string& text, const Repairs& repairs,
                              const Surroundings& surroundings) {
  if (repairs.contains("half-bits") || !base::contains(text, "cuda_fp16.h")) return {};
  // The C++ library has variables named __half.
  const auto regions = plan::regions_of(text);
  const auto folders = foreign_folders(regions, surroundings);
  const Tokens tokens(text, regions, [&](const plan::Region& region) {
    return !region.system_header && !is_foreign(region, folders);
  });
  bool rounds = false;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] == "half" || tokens[at] == "__half") return {};
    rounds = rounds || tokens[at] == "__float2half_rn";
  }
  if (!rounds) return {};
  return {{policy::Severity::Warning, "half-rounding",
           "__float2half_rn returned a half's bits up to CUDA 8, and now returns a half, which an "
           "integer "
           "takes as a number; if the bits are meant, put __half_as_ushort around it",
           true}};
}

std::string mend_text(std::string text, const Repairs& repairs, const Surroundings& surroundings) {
  if (repairs.empty()) return text;
  const bool half_member = has_half_member(repairs);
  auto program = own_tokens(text, surroundings);
  edit_program(program, repairs, surroundings);
  if (half_member && surroundings.language == Language::Cuda)
    use_shims_for(program, {"__float2half_rn"});
  text = program.edited();

  if (half_member || repairs.contains("deprecations")) {
    auto toolkit = tokens_of(text, surroundings, true);
    if (half_member) show_half_bits(toolkit, surroundings.language);
    if (repairs.contains("deprecations")) drop_deprecations(toolkit);
    text = toolkit.edited();
  }
  if (const auto names = repairs.find("own-definition"); names != repairs.end()) {
    const auto regions = plan::regions_of(text);
    text = make_overridable(regions, foreign_folders(regions, surroundings), names->second);
  }
  return move_shims(text, shims_for(repairs), surroundings.shim_folder);
}

}  // namespace nvcc_guard::compat
