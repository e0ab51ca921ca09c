#include "nvcc_guard/arch/arch.hpp"

#include <array>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::arch {
namespace {

// Indexed by Code and by Suffix.
constexpr std::array<std::string_view, 3> kPrefixes{"sm_", "compute_", "lto_"};
constexpr std::array<std::string_view, 3> kSuffixes{"", "f", "a"};

std::optional<int> small_number(std::string_view text) {
  if (text.empty() || text.size() > 3 || !base::is_digit(text.front())) return std::nullopt;
  const auto number = base::to_integer(text);
  return number ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

}  // namespace

std::string dotted(Capability capability) {
  return base::format("{}.{}", major_of(capability), capability % 10);
}

std::string dotted(const std::vector<Capability>& capabilities) {
  Strings parts;
  for (const auto capability : capabilities) parts.push_back(dotted(capability));
  return base::join(parts, ", ");
}

std::optional<Version> Version::parse(std::string_view text) {
  const auto parts = base::split(text, ".");
  if (parts.size() < 2) return std::nullopt;
  const auto first = small_number(parts[0]);
  const auto second = small_number(parts[1]);
  if (!first || !second) return std::nullopt;
  return Version{*first, *second};
}

std::string Version::text() const { return base::format("{}.{}", major, minor); }

std::optional<Arch> Arch::parse(std::string_view text) {
  Arch arch;
  if (text.ends_with('a')) arch.suffix = Suffix::Specific;
  if (text.ends_with('f')) arch.suffix = Suffix::Family;
  if (!arch.plain()) text.remove_suffix(1);
  const auto number = small_number(text);
  if (!number || text.size() < 2 || text.front() == '0') return std::nullopt;
  arch.capability = *number;
  return arch;
}

std::string Arch::text() const {
  return std::to_string(capability).append(kSuffixes.at(static_cast<std::size_t>(suffix)));
}

std::optional<Target> Target::parse(std::string_view text) {
  for (const auto code : {Code::Sass, Code::Ptx, Code::Lto}) {
    const auto prefix = kPrefixes.at(static_cast<std::size_t>(code));
    if (!text.starts_with(prefix)) continue;
    if (const auto arch = Arch::parse(text.substr(prefix.size()))) return Target{code, *arch};
  }
  return std::nullopt;
}

std::string Target::text() const {
  return std::string(kPrefixes.at(static_cast<std::size_t>(code))) + arch.text();
}

std::string Image::gencode() const {
  return base::format("arch=compute_{},code={}", source.text(), target.text());
}

std::string names(const Images& images) {
  Strings parts;
  for (const auto& image : images) base::add_unique(parts, image.target.text());
  return base::join(parts, ", ");
}

std::optional<std::vector<Target>> parse_typed_target(std::string_view text) {
  auto name = base::lower(text);
  const bool with_ptx = name.ends_with("+ptx");
  if (with_ptx) name.resize(name.size() - 4);
  auto target = Target::parse(name);
  if (!target) {
    if (name.starts_with("sm")) name.erase(0, 2);
    const auto dot = name.find('.');
    const bool one_minor_digit = dot != std::string::npos && dot + 1 < name.size() &&
                                 base::is_digit(name[dot + 1]) && !base::is_digit(name[dot + 2]);
    if (one_minor_digit) name.erase(dot, 1);
    target = Target::parse("sm_" + name);
  }
  if (!target) return std::nullopt;
  std::vector targets{*target};
  if (with_ptx) base::add_unique(targets, {Code::Ptx, target->arch});
  return targets;
}

}  // namespace nvcc_guard::arch
