// Carrying repairs out. They add arguments to the preprocessor and edit its output, which works
// alike for nvcc's steps and for a host compiler, and leaves no state on disk.
#pragma once

#include "nvcc_guard/repair/hook.hpp"

namespace nvcc_guard::repair {

// Each repair that has fixes.
std::vector<Use> uses_of(const RepairSet& repairs, const RepairContext& context);

// In gcc's spelling.
Strings preprocessor_arguments(const RepairSet& repairs, const RepairContext& context);
// As in "17"; empty if the repairs leave it alone.
std::string dialect_of(const RepairSet& repairs);

// These change a command of the host compiler, whose first word is the program.
void edit_preprocessor_command(Strings& command, const RepairSet& repairs,
                               const RepairContext& context);
void edit_compile_command(Strings& command, const RepairSet& repairs, const RepairContext& context);
void edit_link_command(Strings& command, const RepairSet& repairs, const RepairContext& context);

std::string edit_text(std::string text, const RepairSet& repairs, const RepairContext& context);
std::string edit_stub(std::string stub, const RepairSet& repairs, const RepairContext& context);

// The steps of the context's unit, as the repairs want them.
plan::Unit edit_plan(const RepairSet& repairs, const RepairContext& context);
policy::Findings edit_compile_steps(plan::Unit& unit, const Sources& sources,
                                    const RepairSet& repairs, const RepairContext& context);
// Returns the paths that the result depends on.
Strings edit_command(targets::Decision& decision, const RepairSet& repairs,
                     const RepairContext& context);

}  // namespace nvcc_guard::repair
