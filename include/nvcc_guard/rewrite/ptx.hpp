// Edits to PTX text. None adds or removes a line, so ptxas's line numbers still hold.
#pragma once

#include <string>
#include <string_view>

#include "nvcc_guard/arch/arch.hpp"
#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::rewrite {

// The same text with its comments and strings made blank, to search in.
std::string without_comments(std::string_view ptx);

// Whether there is a shfl or a vote without .sync. It also finds them in C++ asm statements.
bool has_maskless_opcode(std::string_view text);

// Gives each of those .sync, with the lanes that execute it as its mask.
std::string synchronise(std::string_view ptx);

std::string with_target(std::string_view ptx, arch::Capability capability);

// The files in .file directives. ptxas puts their sizes and times in a cubin's line table.
Strings source_files(std::string_view ptx);

}  // namespace nvcc_guard::rewrite
