// Whether ## could put a given name together, in a condition.
#pragma once

#include <set>

#include "nvcc_guard/cache/directives.hpp"

namespace nvcc_guard::cache {

using Words = std::set<std::string, std::less<>>;

// The words of a condition or of a macro's body, without the macro's parameters.
std::vector<std::string_view> words_in(const Directive& directive);

// Whether `name` is two or more of `pieces` in a row.
bool can_be_pasted(std::string_view name, const Words& pieces);

// The words that expanding the conditions could come upon. Empty if no macro on the way pastes.
Words pasteable_words(const std::vector<Directive>& directives);

}  // namespace nvcc_guard::cache
