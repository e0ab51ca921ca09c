#include "keys.hpp"

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/base/table.hpp"

namespace nvcc_guard::driver {
namespace {

KeyScope scope_of(std::string_view name) {
  if (name == "tool") return KeyScope::Tool;
  return name == "host" ? KeyScope::Host : KeyScope::Command;
}

void add_policy(base::Hasher& hasher, const policy::Settings& policy) {
  base::Encoder encoder;
  encoder.put(policy.targets);
  for (const auto& target : policy.target_list) encoder.put(target.text());
  encoder.put(policy.warp);
  encoder.put(policy.launch_bounds);
  encoder.put(policy.strict);
  encoder.put(policy.skipped);
  hasher.add(encoder.take());
}

}  // namespace

void add_variables(base::Hasher& hasher, const base::Environment& environment, KeyScope scope) {
  static const auto kVariables = base::read_table("environment");
  Strings chosen;
  for (const auto& entry : environment.entries()) {
    const auto name = std::string_view(entry).substr(0, entry.find('='));
    const auto covers = [&](const base::Row& row) {
      return base::matches(row[0], name) && scope_of(row[1]) <= scope;
    };
    if (base::any_of(kVariables, covers)) chosen.push_back(entry);
  }
  std::sort(chosen.begin(), chosen.end());
  hasher.add(chosen);
}

bool ignores_output_name(const cmdline::Invocation& invocation) {
  const auto phase = invocation.phase();
  const auto shows_it = [](const cmdline::Argument& argument) {
    return argument.name.ends_with("dependencies-with-compile") || argument.name == "verbose" ||
           argument.name == "output-directory";
  };
  return (phase == cmdline::Phase::Compile || phase == cmdline::Phase::Ptx) &&
         invocation.values("output-file").size() == 1 &&
         !base::any_of(invocation.arguments, shows_it);
}

base::Digest command_key(const cmdline::Invocation& invocation, const std::string& nvcc,
                         const toolkit::Machine& machine, const Settings& settings,
                         const base::Environment& environment) {
  base::Hasher hasher;
  hasher.add("command 1").add(base::own_program()).add(nvcc).add(base::current_folder());
  const bool any_output = ignores_output_name(invocation);
  for (const auto& argument : invocation.arguments) {
    if (argument.role == cmdline::Role::Scheduling) continue;
    if (any_output && argument.name == "output-file") {
      hasher.add("-o");
      continue;
    }
    hasher.add(argument.spelling)
        .add(base::encode(argument.section))
        .add(base::encode(argument.from_file));
    // -march=native and -arch=native differ between machines that share a home folder.
    if (base::contains(argument.value, "native"))
      hasher.add(base::boot_id()).add(environment.get("CUDA_VISIBLE_DEVICES"));
    // gcc takes the folder in debug information from PWD.
    if (argument.name == "debug" || base::contains(argument.value, "-g"))
      hasher.add(environment.get("PWD"));
  }
  add_variables(hasher, environment, KeyScope::Command);
  add_policy(hasher, settings.policy);
  return hasher.add(base::encode(machine)).finish();
}

base::Digest unit_key(const base::Digest& command, std::size_t index,
                      const std::vector<base::Digest>& earlier) {
  return base::Hasher().add(command).add(std::to_string(index)).add(base::encode(earlier)).finish();
}

base::Digest object_identity(const cmdline::Invocation& invocation, std::size_t index) {
  base::Hasher hasher;
  hasher.add(base::current_folder()).add(std::to_string(index));
  // Some builds compile one source to one name several times, and move each result away.
  for (const auto* name : {"output-file", "output-directory", "define-macro"})
    hasher.add(invocation.values(name));
  return hasher.finish();
}

}  // namespace nvcc_guard::driver
