// Calls as in f(std::forward<Args>(args)...), whose number of arguments only the compiler knows.
#pragma once

#include <string>
#include <vector>

#include "nvcc_guard/rewrite/edits.hpp"

namespace nvcc_guard::repairs {

// Whether the name begins such a call, and means nothing of the program's own.
bool is_forwarded_call(const rewrite::Tokens& tokens, std::size_t name);

// Sends those of one function to overloads that make the toolkit's call where that compiles, and
// else that of a pattern. A pattern is a row of db/changed_calls.table, with all but $1 and so on
// filled in, and the number of its arguments.
void adapt_forwarded_calls(const rewrite::Tokens& tokens, const std::string& name,
                           const std::vector<std::pair<std::string, std::int64_t>>& patterns,
                           rewrite::Edits& edits);

}  // namespace nvcc_guard::repairs
