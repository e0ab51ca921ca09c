#include "nvcc_guard/cmdline/targets.hpp"

#include "nvcc_guard/arch/catalogue.hpp"

namespace nvcc_guard::cmdline {
namespace {

using arch::Code;
using arch::Image;
using arch::Target;

bool is_misspelt_native(std::string_view name) {
  return name == "compute_native" || name == "sm_native";
}

std::optional<Target> plausible_target(std::string_view name) {
  const auto target = Target::parse(name);
  return target && arch::is_plausible(target->arch) ? target : std::nullopt;
}

bool compiles_to(arch::Arch source, const Target& target) {
  if (target.code == Code::Ptx) return target.arch == source;
  if (source.capability > target.arch.capability) return false;
  if (source.suffix == arch::Suffix::Specific) return target.arch == source;
  return source.plain() ||
         arch::major_of(source.capability) == arch::major_of(target.arch.capability);
}

bool add_codes(TargetRequest& request, const std::string& virtual_name, const Strings& codes) {
  if (is_misspelt_native(virtual_name)) {
    request.misspelt_native = std::all_of(codes.begin(), codes.end(), is_misspelt_native);
    return request.misspelt_native;
  }
  const auto source = plausible_target(virtual_name);
  if (!source || source->code != Code::Ptx || codes.empty()) return false;
  for (const auto& code : codes) {
    const auto target = plausible_target(code);
    if (!target || !compiles_to(source->arch, *target)) return false;
    base::add_unique(request.images, Image{*target, source->arch});
  }
  return true;
}

std::string_view unwrapped(std::string_view text, char open, char close) {
  const bool wrapped = text.size() >= 2 && text.front() == open && text.back() == close;
  return wrapped ? text.substr(1, text.size() - 2) : text;
}

bool add_gencode(TargetRequest& request, const std::string& specification) {
  std::optional<std::string> virtual_name;
  std::optional<Strings> codes;
  for (const auto& item : split_list(specification).value_or(Strings{})) {
    const auto pair = unwrapped(base::trim(item), '"', '"');
    const auto value = unwrapped(pair.substr(pair.find('=') + 1), '"', '"');
    if (pair.starts_with("arch=") && !virtual_name) {
      virtual_name = value;
    } else if (pair.starts_with("code=") && !codes) {
      codes = base::split(unwrapped(value, '[', ']'), ",");
    } else {
      return false;
    }
  }
  return virtual_name && codes && add_codes(request, *virtual_name, *codes);
}

bool add_arch(TargetRequest& request, const std::string& name) {
  if (name == "all") {
    request.shorthand = Shorthand::All;
  } else if (name == "all-major") {
    request.shorthand = Shorthand::AllMajor;
  } else if (name == "native") {
    request.shorthand = Shorthand::Native;
  } else if (is_misspelt_native(name)) {
    request.misspelt_native = true;
  } else {
    const auto target = plausible_target(name);
    if (!target) return false;
    for (const auto& image : images_of_arch_option(*target)) {
      base::add_unique(request.images, image);
    }
    const arch::Arch plain{target->arch.capability};
    if (!target->arch.plain()) request.implied.push_back({{Code::Ptx, plain}, plain});
  }
  return true;
}

void replace_target_options(Invocation& invocation, const std::vector<Argument>& options) {
  invocation.remove(Role::Target);
  auto& arguments = invocation.arguments;
  const auto appended = std::find_if(arguments.begin(), arguments.end(), [](const Argument& one) {
    return one.section == Section::Appended;
  });
  arguments.insert(appended, options.begin(), options.end());
}

}  // namespace

arch::Images images_of_arch_option(const Target& target) {
  const auto source = arch::virtual_of(target.arch);
  arch::Images images{{target, source}};
  if (target.code == Code::Sass) images.push_back({{Code::Ptx, source}, source});
  return images;
}

std::optional<TargetRequest> requested_targets(const Invocation& invocation) {
  TargetRequest request;
  auto arch_values = invocation.values("gpu-architecture");
  const auto codes = base::split(base::join(invocation.values("gpu-code"), ","), ",");
  if (!arch_values.empty()) {
    const auto& chosen = arch_values.back();
    if (!(codes.empty() ? add_arch(request, chosen) : add_codes(request, chosen, codes))) return {};
    arch_values.pop_back();
  } else if (!codes.empty()) {
    return std::nullopt;
  }
  for (const auto& value : arch_values) {
    if (const auto target = plausible_target(value)) request.overridden.push_back(*target);
  }
  for (const auto& specification : invocation.values("generate-code")) {
    if (!add_gencode(request, specification)) return std::nullopt;
  }
  if (request.misspelt_native && request.shorthand == Shorthand::None) {
    request.shorthand = Shorthand::Native;
  }
  return request;
}

void set_targets(Invocation& invocation, const arch::Images& images) {
  Strings specifications;
  for (const auto& image : images) base::add_unique(specifications, image.gencode());
  std::vector<Argument> options;
  for (const auto& one : specifications) options.push_back(make_option("generate-code", one));
  replace_target_options(invocation, options);
}

void set_arch_option(Invocation& invocation, std::string_view value) {
  replace_target_options(invocation, {make_option("gpu-architecture", value)});
}

}  // namespace nvcc_guard::cmdline
