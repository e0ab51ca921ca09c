// How a shadow's parts are made on this system. Each throws Error if it cannot.
#pragma once

#include <string>

namespace nvcc_guard::intercept {

[[noreturn]] void fail_to_make(const std::string& path);
void make_folder(const std::string& path);
void write_note(const std::string& path, const std::string& text);

// Another build may be making or using the same one.
void place_likeness(const std::string& target, const std::string& path);
// Whoever runs `path` then runs this program.
void place_wrapper(const std::string& path);

}  // namespace nvcc_guard::intercept
