// The repairs that one source file gets.
//
// A file is first compiled as it is, and a repair is chosen only from a failure. No reading of
// the source can tell a maskless shuffle in a template that is never used from one that is, and
// a file that plain nvcc builds must get nvcc's own code.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "nvcc_guard/compat/source_repairs.hpp"
#include "nvcc_guard/compat/survey.hpp"
#include "nvcc_guard/plan/plan.hpp"
#include "nvcc_guard/targets/decide.hpp"

namespace nvcc_guard::compat {

// The last desktop target whose warps ran in lockstep.
constexpr arch::Capability kLockstepTarget = 61;

enum class WarpMode {
  AsRequested,
  // Preprocessed and labelled for kLockstepTarget, then assembled for the real target.
  Lockstep,
  // Only labelled so, for a file that has code for newer targets which it would otherwise lose.
  LockstepLabel,
  // Maskless instructions get .sync and the active lanes.
  Synchronised,
};

struct Recipe {
  bool warp_shim = false;

  // For LTO code, whose ptxas runs inside nvlink.
  bool bounds_shim = false;
  Repairs repairs;
  // By pipeline.
  std::map<std::string, WarpMode> modes;

  bool uses_shims() const { return warp_shim || bounds_shim || !repairs.empty(); }
  bool edits_text() const { return warp_shim || !repairs.empty(); }
  WarpMode mode(const std::string& pipeline) const;
  bool in_lockstep(const std::string& pipeline) const;
  bool operator==(const Recipe&) const = default;
};

struct Circumstances {
  const toolkit::Toolkit& toolkit;
  const policy::Settings& settings;
  // As nvcc planned it, with its lockstep pipelines marked.
  const plan::Unit& unit;
  std::string shim_folder;

  Surroundings surroundings() const { return {toolkit, settings, shim_folder}; }
};

// What is wrong with code that a tool accepted.
enum class Flaw { None, MasklessCode, ExcessBounds, SyncDepth };

// A step that failed, or gave flawed code.
struct Setback {
  plan::Tool tool = plan::Tool::Cicc;
  std::string pipeline;
  std::string diagnostics;
  Flaw flaw = Flaw::None;
  // The pipeline's preprocessed text.
  std::function<const std::string&()> text{};
  std::function<std::string()> text_with_macros{};
};

// The survey of a pipeline's preprocessed text.
using Surveyor = std::function<const Survey&(const std::string& pipeline)>;

Recipe first_recipe(const Circumstances& circumstances);
// Nothing if no repair is left to try.
std::optional<Recipe> next_recipe(const Recipe& recipe, const Setback& setback,
                                  const Surveyor& as_requested, const Circumstances& circumstances);
// Once preprocessed: another recipe, if this one has dropped some of the program's code.
std::optional<Recipe> corrected_recipe(const Recipe& recipe, const Surveyor& as_requested,
                                       const Surveyor& as_repaired,
                                       const Circumstances& circumstances);

// What an old program's preprocessed text shows that would fail only at run time.
Flaw flaw_in_text(std::string_view text, const Recipe& recipe, const Circumstances& circumstances);

// The steps that carry a recipe out.
plan::Unit steps_for(const Recipe& recipe, const Circumstances& circumstances);

// A preprocessed text as the recipe wants it.
std::string text_for(const Recipe& recipe, std::string text, const Circumstances& circumstances);

// What to tell the user once the recipe has worked.
policy::Findings findings_for(const Recipe& recipe, const Circumstances& circumstances);

// `stands_in` is for an image that takes a retired target's place.
policy::Finding lockstep_kept(bool stands_in, policy::WarpSetting setting);
policy::Finding lockstep_lost(const std::string& reason, policy::WarpSetting setting);
policy::Finding bounds_changed(const std::string& target, bool clamped);

// The macros that shims/nvcc_guard/launch_bounds.h takes, each as NAME=value.
Strings launch_bounds_macros(const arch::Images& images, const toolkit::Toolkit& toolkit);

// Whether the pipeline gives NVVM IR, which cannot be edited as PTX can.
bool gives_ir(const plan::Unit& unit, const std::string& pipeline);

}  // namespace nvcc_guard::compat
