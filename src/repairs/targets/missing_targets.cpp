// Many builds ask a program for the GPU's capability, and paste in whatever it prints.
#include <array>
#include <set>

#include "gpus_to_serve.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/cmdline/targets.hpp"
#include "nvcc_guard/repair/hook.hpp"

namespace nvcc_guard::repairs {
namespace {

constexpr std::array<std::string_view, 6> kNoAnswers{"auto", "error",   "none",
                                                     "null", "unknown", "nan"};

// Of the option's first target.
std::optional<std::string> after_prefix(const std::string& value) {
  for (const std::string_view prefix : {"compute_", "sm_"}) {
    if (const auto at = value.find(prefix); at != kNotFound)
      return value.substr(at + prefix.size(), value.find(',', at) - at - prefix.size());
  }
  return std::nullopt;
}

// One small word may be a slip of the pen, which is for the user to correct.
bool names_no_gpu(const cmdline::Argument& argument) {
  const auto rest = after_prefix(argument.value);
  if (!rest) return argument.value.empty() || base::contains(base::trim(argument.value), " ");
  if (rest->find_first_not_of("0.") == kNotFound || base::has(kNoAnswers, *rest)) return true;
  return !base::is_digit(rest->front()) &&
         rest->find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789") != kNotFound;
}

// nvidia-smi prints 8.6, PyTorch's lists have 8.6+PTX, and some builds forget the prefix.
std::string respelt(const cmdline::Argument& argument) {
  auto value = base::replace_all(argument.value, "arch=sm_", "arch=compute_");
  for (std::size_t at = 1; at + 1 < value.size(); ++at) {
    if (value[at] == '.' && base::is_digit(value[at - 1]) && base::is_digit(value[at + 1]))
      value.erase(at, 1);
  }
  if (base::contains(value, "+PTX")) {
    value = base::replace_all(value, "+PTX", "");
    value = value.substr(0, value.find(",code=sm_"));
  }
  if (constexpr std::string_view kArch = "arch=compute_";
      argument.name == "generate-code" && value.starts_with(kArch) && !base::contains(value, ","))
    return base::format("{0},code=[sm_{1},compute_{1}]", value, value.substr(kArch.size()));
  return argument.name == "gpu-architecture" && base::to_integer(value) ? "sm_" + value : value;
}

// The shell has made words of an error text that was not quoted.
bool is_stray_word(const cmdline::Argument& argument) {
  return argument.is_input() && !base::status(argument.value) && !argument.value.ends_with(".cu");
}

void add_targets(cmdline::Invocation& invocation, const repair::RepairContext& context) {
  const auto gpus = gpus_to_serve(*context.machine, context.toolkit);
  const auto phase = invocation.phase();
  if (phase == cmdline::Phase::Ptx || phase == cmdline::Phase::Cubin ||
      invocation.has("dlink-time-opt"))
    return cmdline::set_arch_option(invocation, base::format("sm_{}", gpus.front()));
  const auto add = [&](arch::Capability gpu, std::string_view code) {
    invocation.arguments.push_back(cmdline::make_option(
        "generate-code", base::format("arch=compute_{0},code={1}_{0}", gpu, code)));
  };
  for (const auto gpu : gpus) add(gpu, "sm");
  add(gpus.back(), "compute");
}

class MissingTargets : public repair::Hook {
  Strings edit_command(const repair::Use& use, targets::Decision& decision) const override {
    const auto request = cmdline::requested_targets(decision.invocation);
    if (!request) {
      repair_malformed(use, decision);
    } else if (request->shorthand == cmdline::Shorthand::Native && !request->misspelt_native) {
      repair_native(use, decision);
    } else if (decision.invocation.phase() == cmdline::Phase::Ptx) {
      keep_lowest(request->images, use, decision);
    }
    return {};
  }

  // PTX for the lowest target serves the others' GPUs too.
  static void keep_lowest(const arch::Images& images, const repair::Use& use,
                          targets::Decision& decision) {
    std::set<arch::Arch> sources;
    for (const auto& image : images) sources.insert(image.source);
    if (sources.size() < 2 || !sources.begin()->plain() ||
        repair::is_configure_probe(decision.invocation.inputs()))
      return;
    const auto lowest = "compute_" + sources.begin()->text();
    cmdline::set_arch_option(decision.invocation, lowest);
    decision.flags_changed = true;
    decision.findings.push_back(use.repair.note(
        "nvcc writes PTX for one target only; taking the build's lowest, " + lowest));
  }

  // A machine has a driver unless it is the gpus setting's.
  static void repair_native(const repair::Use& use, targets::Decision& decision) {
    const auto& context = use.context;
    const auto& machine = *context.machine;
    const bool knows_native = context.toolkit.version >= arch::Version{11, 6};
    if (knows_native && machine.driver && !machine.gpus.empty()) return;
    if (knows_native && machine.gpus.empty()) {
      decision.findings.push_back(use.repair.note(
          "no GPU was found for -arch=native, so nvcc builds for its default target, whose PTX "
          "serves every later GPU; the gpus setting names the GPUs to build for"));
      return;
    }
    std::erase_if(decision.invocation.arguments,
                  [](const cmdline::Argument& one) { return one.name == "gpu-architecture"; });
    add_targets(decision.invocation, context);
    decision.flags_changed = true;
    decision.findings.push_back(
        use.repair.note("the build asks for the native target; building for " +
                        words_for_gpus(machine, context.toolkit)));
  }

  static void repair_malformed(const repair::Use& use, targets::Decision& decision) {
    cmdline::Invocation edited;
    std::optional<std::string> dropped;
    bool in_text = false;
    for (const auto& argument : decision.invocation.arguments) {
      const bool is_target = argument.role == cmdline::Role::Target;
      in_text = is_target ? names_no_gpu(argument) : in_text && is_stray_word(argument);
      if (in_text && !dropped) dropped = argument.value;
      if (in_text) continue;
      const auto value = is_target ? respelt(argument) : argument.value;
      edited.arguments.push_back(
          value == argument.value ? argument : cmdline::make_option(argument.name, value));
    }
    if (dropped) add_targets(edited, use.context);
    if (!cmdline::requested_targets(edited) || repair::is_configure_probe(edited.inputs())) return;
    decision.invocation = std::move(edited);
    decision.flags_changed = true;
    decision.findings.push_back(use.repair.note(
        dropped ? base::format("the target \"{}\" names no GPU; building for {}", *dropped,
                               words_for_gpus(*use.context.machine, use.context.toolkit))
                : "nvcc takes a capability such as 8.6 only as sm_86, or as "
                  "arch=compute_86,code=sm_86; spelling it so"));
  }
};

}  // namespace

const repair::Hook& missing_targets_hook() {
  static const MissingTargets kHook;
  return kHook;
}

}  // namespace nvcc_guard::repairs
