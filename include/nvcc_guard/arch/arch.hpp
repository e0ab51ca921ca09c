// Names of architectures and toolkit versions, and the images that a compile produces.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nvcc_guard/base/codec.hpp"

namespace nvcc_guard::arch {

// A compute capability without its dot: 86 is 8.6.
using Capability = int;

// From here on, the lanes of a warp are scheduled independently.
constexpr Capability kIndependentScheduling = 70;

inline int major_of(Capability capability) { return capability / 10; }
std::string dotted(Capability capability);
std::string dotted(const std::vector<Capability>& capabilities);

struct Version {
  int major = 0;
  int minor = 0;

  static std::optional<Version> parse(std::string_view text);
  std::string text() const;
  auto operator<=>(const Version&) const = default;
  NVCC_GUARD_FIELDS(major, minor)
};

// Specific is the `a` of sm_90a, and Family the `f` of sm_100f.
enum class Suffix { None, Family, Specific };

struct Arch {
  Capability capability = 0;
  Suffix suffix = Suffix::None;

  // From "90a".
  static std::optional<Arch> parse(std::string_view text);
  std::string text() const;
  bool plain() const { return suffix == Suffix::None; }
  auto operator<=>(const Arch&) const = default;
  NVCC_GUARD_FIELDS(capability, suffix)
};

enum class Code { Sass, Ptx, Lto };

// One of sm_86, compute_86 and lto_86.
struct Target {
  Code code = Code::Sass;
  Arch arch;

  static std::optional<Target> parse(std::string_view text);
  std::string text() const;
  auto operator<=>(const Target&) const = default;
};

// A target, and the virtual architecture that it is compiled from.
struct Image {
  Target target;
  Arch source;
  // The image stands in for one whose warps ran in lockstep, and must keep that meaning.
  bool lockstep = false;

  // As in "arch=compute_80,code=sm_86".
  std::string gencode() const;
  auto operator<=>(const Image&) const = default;
};

using Images = std::vector<Image>;

// The targets' names, as in "sm_75, compute_75".
std::string names(const Images& images);

// A target as a person types it: 86, 8.6, sm_86, 9.0a, 9.0+PTX or compute_90, in any case.
std::optional<std::vector<Target>> parse_typed_target(std::string_view text);

}  // namespace nvcc_guard::arch
