// The repair loop's frontend for a link.
#pragma once

#include "nvcc_guard/frontend/host/host_repair.hpp"
#include "nvcc_guard/repair/actions.hpp"
#include "nvcc_guard/repair/loop.hpp"
#include "nvcc_guard/repair/matching.hpp"

namespace nvcc_guard::host {

class Linker : public repair::Frontend {
 public:
  // `first` is how the command has failed as it is.
  Linker(exec::StepResult first, const HostContext& host, const repair::RepairContext& context)
      : result_(std::move(first)), host_(host), context_(context) {}

  bool compile(const repair::RepairSet& repairs, repair::Reviewer& reviewer) override {
    auto command = context_.arguments;
    repair::edit_link_command(command, repairs, context_);
    if (!repairs.fixes.empty()) result_ = host_.run(command, false);
    if (result_.status.ok()) return true;
    // A link that is not CUDA's is not run again just to be read.
    const bool is_read_as_it_is = host_.in_english || !repair::links_toolkit(command);
    const auto errors =
        is_read_as_it_is ? result_.transcript.errors : host_.run(command, true).transcript.errors;
    reviewer.failed({repair::Stage::Link, "", diag::parse(errors)}, sources_);
    return false;
  }

  repair::Sources& sources() override { return sources_; }
  const exec::StepResult& result() const { return result_; }

 private:
  exec::StepResult result_;
  const HostContext& host_;
  const repair::RepairContext& context_;
  repair::Sources sources_{{}, {[](const std::string& /*pipeline*/) { return std::string(); }}, {}};
};

}  // namespace nvcc_guard::host
