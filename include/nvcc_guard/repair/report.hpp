// What the user is told about repairs.
#pragma once

#include "nvcc_guard/repair/context.hpp"
#include "nvcc_guard/toolkit/machine.hpp"

namespace nvcc_guard::repair {

policy::Findings describe(const RepairSet& repairs, const RepairContext& context);
// Says what was tried. Empty if nothing was.
policy::Findings describe_failure(const RepairSet& repairs, const diag::Diagnostics& errors);

// The lines of the user's files that each finding is about, and what a port would write there.
// It also adds the findings that `port` reads.
void add_places(policy::Findings& findings, const RepairSet& repairs, Sources& sources,
                const RepairContext& context);
// What to do so that the finding goes away for good. Empty where its own message says so.
std::string porting_hint(const policy::Finding& finding, const Registry& registry);

// The highest capability that an instruction or an undeclared name asks for; 0 if none does.
arch::Capability capability_needed(const diag::Diagnostics& diagnostics, arch::Version in_use);

// As in cudaGraphAddNode or CUBLAS_COMPUTE_32F, and not in cuda_helper or current.
bool is_named_as_toolkits(std::string_view name);

// For errors that no repair can remove without changing results (db/advice.table). Where a
// repair is skipped, an unknown name is no sign of another release.
policy::Findings advice_for(const diag::Diagnostics& diagnostics, const arch::Images& images = {},
                            const toolkit::Machine& machine = {}, arch::Version in_use = {},
                            const Strings& skipped = {});

// For nvcc's refusal of a command, where advice_for has nothing.
policy::Findings advice_on_command(const diag::Diagnostics& diagnostics);
// The error that a failure begins with. Null if there is none.
const diag::Diagnostic* first_error(const diag::Diagnostics& diagnostics);
// For the line that ends a failed `run` (db/likely_causes.table). Empty if nothing is known.
std::string likely_cause(const diag::Diagnostics& diagnostics, const Strings& arguments,
                         arch::Version in_use = {});

}  // namespace nvcc_guard::repair
