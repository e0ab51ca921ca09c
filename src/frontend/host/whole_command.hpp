// The repair loop's frontend for a command that is repaired by its arguments alone: a link, or
// clang on CUDA code.
#pragma once

#include "nvcc_guard/frontend/host/host_repair.hpp"
#include "nvcc_guard/frontend/host/msvc_command.hpp"
#include "nvcc_guard/repair/actions.hpp"
#include "nvcc_guard/repair/loop.hpp"
#include "nvcc_guard/repair/matching.hpp"

namespace nvcc_guard::host {

class WholeCommand : public repair::Frontend {
 public:
  // `words` are what is left of the command, and `first` is how they have failed as they are.
  WholeCommand(const HostCommand& command, Strings words, exec::StepResult first,
               const HostContext& host, const repair::RepairContext& context)
      : command_(command),
        words_(std::move(words)),
        result_(std::move(first)),
        host_(host),
        context_(context) {}

  bool compile(const repair::RepairSet& repairs, repair::Reviewer& reviewer) override {
    auto command = words_;
    repair::edit_link_command(command, repairs, context_);
    if (command_.driver != Driver::Gcc) respell_link(command, words_, command_.driver, repairs);
    if (!repairs.fixes.empty()) result_ = host_.run(command, false);
    if (result_.status.ok()) return true;
    // A link that is not CUDA's is not run again just to be read.
    const bool is_read_as_it_is =
        host_.in_english || (!command_.has_cuda && !repair::links_toolkit(command));
    const auto said = is_read_as_it_is ? result_ : host_.run(command, true);
    reviewer.failed({repair::Stage::Link, "", diagnostics_of(command_, said)}, sources_);
    return false;
  }

  repair::Sources& sources() override { return sources_; }
  const exec::StepResult& result() const { return result_; }

 private:
  const HostCommand& command_;
  Strings words_;
  exec::StepResult result_;
  const HostContext& host_;
  const repair::RepairContext& context_;
  repair::Sources sources_{{}, {[](const std::string& /*pipeline*/) { return std::string(); }}, {}};
};

}  // namespace nvcc_guard::host
