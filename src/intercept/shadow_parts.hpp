// How a shadow's parts are made on this system. Each throws CannotMake if it cannot.
#pragma once

#include <string>

#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::intercept {

class CannotMake : public base::Error {
 public:
  using Error::Error;
};

// With the empty ones, which stand for the working folder.
Strings path_entries(std::string_view path);

[[noreturn]] void fail_to_make(const std::string& path);
void make_folder(const std::string& path);
void write_note(const std::string& path, const std::string& text);

// Another build may be making or using the same one.
void place_likeness(const std::string& target, const std::string& path);
// Whoever runs `path` then runs this program.
void place_wrapper(const std::string& path);

}  // namespace nvcc_guard::intercept
