// A command of the host compiler on the program's own C or C++ sources, or a link, which is run
// again with repairs if it fails. nvcc may have planned it, or the build may have run it itself.
#pragma once

#include <functional>

#include "nvcc_guard/exec/job.hpp"

namespace nvcc_guard::host {

struct HostCommand {
  struct Source {
    // Its place among the arguments.
    std::size_t index = 0;
    compat::Language language = compat::Language::Cxx;
  };

  Strings arguments;
  // The places of all inputs.
  std::vector<std::size_t> inputs{};
  std::vector<Source> sources{};
  bool links = false;
  // -E or -M.
  bool only_preprocesses = false;
  // What follows -o.
  std::string output{};

  // Where a source's object goes under -c.
  std::string object_of(const Source& source) const;

  // Nothing for a command that cannot be run twice, or has no input. Each @file is read in.
  static std::optional<HostCommand> parse(Strings arguments);
};

struct HostContext {
  const toolkit::Toolkit& toolkit;
  const policy::Settings& settings;
  // For the preprocessed texts.
  std::string folder;
  // With `for_us`, the messages are to be in English.
  std::function<exec::StepResult(const Strings& arguments, bool for_us)> run;
};

// Whether the result of the command as it was given is worth a closer look.
bool may_need_repair(const HostCommand& command, const exec::StepResult& result);

// Returns `result` itself if no repair applies. The inputs hold every file that was read.
exec::StepResult repair_host_command(const HostCommand& command, exec::StepResult result,
                                     const HostContext& context);

}  // namespace nvcc_guard::host
