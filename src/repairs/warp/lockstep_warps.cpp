// Chooses each pipeline's warp mode. No reading of the source can tell a maskless shuffle in a
// template that is never used from one that is, so the choice follows from a failure.
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/repairs/warp.hpp"
#include "steps.hpp"

namespace nvcc_guard::repairs {
namespace {

bool schedules_independently(const plan::Pipeline& pipeline) {
  return pipeline.source.capability >= arch::kIndependentScheduling;
}

WarpMode mode_for_old_code(const plan::Pipeline& pipeline, const repair::RepairContext& context) {
  if (!schedules_independently(pipeline)) return WarpMode::AsRequested;
  const bool possible =
      context.toolkit.assembles_lockstep && !gives_ir(*context.unit, pipeline.name);
  const bool allowed = context.settings.warp != policy::WarpSetting::Independent;
  return possible && allowed ? WarpMode::Lockstep : WarpMode::Synchronised;
}

// NVRTC has none, and chooses for its one image by itself.
std::vector<plan::Pipeline> pipelines_of(const repair::RepairContext& context) {
  return context.unit == nullptr ? std::vector<plan::Pipeline>{} : context.unit->pipelines;
}

const Strings& intrinsics() {
  static const auto kNames = [] {
    Strings names;
    for (const auto& row : base::read_table("warp_intrinsics")) names.emplace_back(row["name"]);
    return names;
  }();
  return kNames;
}

// The program may have an `any` or an `all` of its own.
bool names_intrinsic(const diag::Diagnostic& diagnostic) {
  return base::any_of(intrinsics(), [&](const std::string& name) {
    if (name.starts_with("__")) return base::contains_word(diagnostic.excerpt, name);
    return diagnostic.subject == name && (diagnostic.scope.empty() || diagnostic.scope == "::");
  });
}

std::string why_no_lockstep(const plan::Pipeline& pipeline, const repair::RepairContext& context) {
  if (gives_ir(*context.unit, pipeline.name)) return "LTO and OptiX code cannot ask for them";
  return context.toolkit.assembles_lockstep
             ? "the file also uses features that GPUs with lockstep warps never had"
             : "this toolkit's ptxas no longer builds them";
}

class LockstepWarps : public repair::Hook {
  // The toolkit's own intrinsics would do, but with pages of warnings.
  void start(const repair::Repair& repair, repair::Review& review) const override {
    for (const auto& pipeline : pipelines_of(review.context)) {
      if (pipeline.lockstep)
        set_warp_mode(repair.rules.front(), pipeline.name,
                      mode_for_old_code(pipeline, review.context), review);
    }
  }

  void match(const repair::Match& match) const override {
    auto& review = match.review;
    const auto& rule = match.rule.repair->rules.front();
    const bool caught = match.diagnostic.kind == diag::Kind::MasklessCode;
    if (match.failure.stage != repair::Stage::Parse ||
        (!caught && !names_intrinsic(match.diagnostic)))
      return;

    if (!caught && has_warp_shim(review.known)) return;
    review.add({&rule});
    for (const auto& pipeline : pipelines_of(review.context)) {
      if (warp_mode(review.known, pipeline.name) != WarpMode::AsRequested ||
          !schedules_independently(pipeline))
        continue;
      if (review.first_summary(pipeline.name).uses_maskless ||
          (caught && pipeline.name == match.failure.pipeline))
        set_warp_mode(rule, pipeline.name, mode_for_old_code(pipeline, review.context), review);
    }
  }

  // The lower target may have dropped some of the program's code.
  void inspect(const repair::Repair& repair, repair::Review& review) const override {
    for (const auto& pipeline : pipelines_of(review.context)) {
      // One that stands in for an old target never had the newer code.
      if (warp_mode(review.known, pipeline.name) != WarpMode::Lockstep || pipeline.lockstep)
        continue;
      const auto& before = review.first_summary(pipeline.name);
      const auto& after = review.sources.summary(pipeline.name);
      // A host that goes by ptxVersion expects the values of the target that it finds there.
      if (before.reads_ptx_version ? !after.lacks_code_of(before) : !after.differs_from(before))
        continue;
      const bool must_agree = before.uses_cub || before.reads_ptx_version;
      set_warp_mode(repair.rules.front(), pipeline.name,
                    must_agree ? WarpMode::Synchronised : WarpMode::LockstepLabel, review);
    }
  }

  // The code may need something that GPUs with lockstep warps never had.
  void give_way(const repair::Repair& repair, const repair::CompileFailure& failure,
                repair::Review& review) const override {
    if (failure.stage == repair::Stage::HostCompile) return;
    for (const auto& pipeline : pipelines_of(review.context)) {
      const auto mode = warp_mode(review.known, pipeline.name);
      const bool affected =
          failure.pipeline.empty() || pipeline.name == failure.pipeline ||
          (mode == WarpMode::Lockstep && warp_mode(review.known, failure.pipeline) == mode);
      if (affected && mode != WarpMode::AsRequested)
        set_warp_mode(repair.rules.front(), pipeline.name, WarpMode::Synchronised, review);
    }
  }

  void edit_plan(const repair::Use& use, plan::Unit& unit) const override {
    plan_warp_modes(unit, use.all, use.context);
  }

  // The toolkit's intrinsics get other names, to make way for the shim's.
  void edit_text(const repair::Use& /*use*/, const rewrite::Source& source,
                 rewrite::Edits& edits) const override {
    static const auto kHeaders = base::read_table("warp_headers");
    for (const auto& region : source.regions()) {
      const auto is_header = [&](const base::Row& row) {
        return base::matches(row["header"], base::file_name(region.file));
      };
      if (base::any_of(kHeaders, is_header) &&
          source.owner_of(region.file) == rewrite::Owner::Toolkit)
        rename(region.text, edits);
    }
  }

  static void rename(std::string_view text, rewrite::Edits& edits) {
    for (const auto& name : intrinsics()) {
      for (auto at = base::find_word(text, name); at != kNotFound;
           at = base::find_word(text, name, at + 1)) {
        // Not in a message, nor in an opcode such as vote.any.
        const auto next = base::trim(text.substr(at + name.size(), 8));
        if (next.starts_with('(') && (at == 0 || text[at - 1] != '"'))
          edits.insert_before(text.substr(at), "__nvcc_guard_toolkit_");
      }
    }
  }

  std::optional<policy::Findings> describe(const repair::Use& use) const override {
    policy::Findings findings;
    const auto* unit = use.context.unit;
    const auto compiles = [](const plan::Step& step) { return step.tool == plan::Tool::Cicc; };
    if (unit == nullptr || !base::any_of(unit->steps, compiles)) return findings;
    const auto setting = use.context.settings.warp;
    for (const auto& pipeline : unit->pipelines) {
      if (warp_mode(use.all, pipeline.name) == WarpMode::Synchronised)
        base::add_unique(findings, lockstep_lost(why_no_lockstep(pipeline, use.context), setting));
      if (in_lockstep(use.all, pipeline.name))
        base::add_unique(findings, lockstep_kept(pipeline.lockstep, setting));
    }
    if (findings.empty() &&
        !base::any_of(unit->pipelines, [](const plan::Pipeline& one) { return one.lockstep; }))
      findings.push_back(
          {policy::Severity::Note, "warp-shim",
           "the program has its own shuffles or votes; using them in place of the toolkit's"});
    return findings;
  }
};

}  // namespace

const repair::Hook& lockstep_warps_hook() {
  static const LockstepWarps kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
