// What a name in the program's code may refer to. Tokens cannot settle C++'s lookup, so each answer
// leans towards "the program's own", which makes a repair ask the compiler or stand back.
#pragma once

#include "nvcc_guard/rewrite/tokens.hpp"

namespace nvcc_guard::rewrite {

// After . or ->
bool is_member(const Tokens& tokens, std::size_t at);
// As in "thrust", "a::b" or "::". Empty for a name that stands alone.
std::string qualifier_of(const Tokens& tokens, std::size_t at);
bool is_declaration(const Tokens& tokens, std::size_t at);
Tokens::Indices declarations_of(const Tokens& tokens, std::string_view name);

// Whether code outside every class, function and named namespace may see this declaration.
bool is_global(const Tokens& tokens, std::size_t declaration);
// Whether the name is sure to mean nothing that these tokens declare, and to be looked up globally.
bool means_nothing_own(const Tokens& tokens, std::size_t at);
bool uses_namespace(const Tokens& tokens, std::string_view name);

// The names of the calls that have a part on this line.
Tokens::Indices calls_on_line(const Tokens& tokens, std::string_view file, std::int64_t line);
// The ( of the call that begins with this name, after any template arguments.
std::size_t arguments_of(const Tokens& tokens, std::size_t name);
// The { of the outermost function or class around this token.
std::size_t outermost_body(const Tokens& tokens, std::size_t at);

}  // namespace nvcc_guard::rewrite
