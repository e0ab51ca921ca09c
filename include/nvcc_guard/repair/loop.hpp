// The one repair loop. A file is first compiled as it is, and a repair is chosen only from what
// goes wrong, so a file that builds without us gets the compiler's own code.
#pragma once

#include "nvcc_guard/repair/context.hpp"

namespace nvcc_guard::repair {

// Told how an attempt is going. Each call returns whether another attempt will follow, so that the
// rest of this one can be left out.
class Reviewer {
 public:
  Reviewer() = default;
  Reviewer(const Reviewer&) = delete;
  Reviewer& operator=(const Reviewer&) = delete;
  virtual ~Reviewer() = default;

  virtual bool preprocessed(Sources& sources) = 0;
  virtual bool failed(const CompileFailure& failure, Sources& sources) = 0;
};

class Frontend {
 public:
  Frontend() = default;
  Frontend(const Frontend&) = delete;
  Frontend& operator=(const Frontend&) = delete;
  virtual ~Frontend() = default;

  // Returns whether it succeeded.
  virtual bool compile(const RepairSet& repairs, Reviewer& reviewer) = 0;
  // The texts of the last attempt.
  virtual Sources& sources() = 0;
};

struct Outcome {
  bool succeeded = false;
  RepairSet repairs{};
  // After a success, a note for each repair. Otherwise what was tried, and why not more.
  policy::Findings findings{};
  // After a failure: the first attempt's errors are the ones to show, since the repairs removed
  // none of them, or the last attempt's speak of our own code.
  bool show_first_errors = false;
  diag::Diagnostics errors{};
};

// `chosen` are the fixes that the command has had already.
Outcome compile_with_repairs(Frontend& frontend, const RepairContext& context,
                             RepairSet chosen = {});

// The output of a repaired compile, quoting the user's own lines.
std::string in_users_terms(std::string_view output);

}  // namespace nvcc_guard::repair
