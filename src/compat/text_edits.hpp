// The edits of a preprocessed text, one for each kind of repair.
#pragma once

#include "nvcc_guard/compat/source_repairs.hpp"
#include "nvcc_guard/compat/tokens.hpp"

namespace nvcc_guard::compat {

using Names = std::set<std::string>;

// The program's own code: all but the toolkit's headers and our shims.
Tokens own_tokens(const std::string& text, const Surroundings& surroundings);

// The functions whose calls the diagnostics blame, and that have another form in this toolkit.
Names changed_calls_in(const Tokens& tokens, const Diagnostics& diagnostics, arch::Version version);
void adapt_calls(Tokens& tokens, const Names& functions, const Surroundings& surroundings);

// Makes `object.field` a call that knows the field if the object is of the struct that lost it.
// Each name is Struct::field.
void wrap_field_reads(Tokens& tokens, const Names& fields, Language language);

void shed_old_syntax(Tokens& tokens);

// The macros of db/configuration_macros.table that the program defines before it includes the
// toolkit's headers, as -D options.
Names early_macros(const std::string& text_with_macros, const Surroundings& surroundings);

}  // namespace nvcc_guard::compat
