// Gives a unit back the linkage that its kernels had before CUDA 13.0, where it shows a need for
// it.
#pragma once

#include <atomic>
#include <string_view>

#include "nvcc_guard/exec/job.hpp"

namespace nvcc_guard::frontend {

struct FlippedDefault {
  // nvcc's, which the user may have given.
  std::string_view option;
  std::string_view note;
};

constexpr FlippedDefault kTemplateDefault{
    "static-global-template-stub",
    "kernel templates can be launched from other files, as before CUDA 13.0"};
constexpr FlippedDefault kVisibilityDefault{
    "device-entity-has-hidden-visibility",
    "kernels can be launched from other shared libraries, as before CUDA 13.0"};

bool may_restore(const exec::Job& job, const FlippedDefault& flipped);

class OldDefaults {
 public:
  OldDefaults(const exec::Job& job, const compat::Recipe& recipe) : job_(job), recipe_(recipe) {}

  // Any thread may call it.
  void look_at(std::string_view preprocessed);
  // Once all texts have been looked at.
  void restore(plan::Unit& unit);
  const policy::Findings& findings() const { return findings_; }

 private:
  const exec::Job& job_;
  const compat::Recipe& recipe_;
  std::atomic<bool> has_prototype_ = false;
  std::atomic<bool> has_template_ = false;
  std::atomic<bool> instantiates_template_ = false;
  policy::Findings findings_;
};

}  // namespace nvcc_guard::frontend
