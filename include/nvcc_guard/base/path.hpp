// Paths are UTF-8 strings. Nothing here touches the disk or folds "..", which links make unsound.
// On Windows both slashes separate, and case does not count. The paths that we make have "/".
#pragma once

#include <string>
#include <string_view>

#include "nvcc_guard/base/platform.hpp"

namespace nvcc_guard::base {

// Between the folders of PATH and its kin.
constexpr std::string_view kPathListSeparator = kIsWindows ? ";" : ":";
constexpr std::string_view kObjectEnding = kIsWindows ? ".obj" : ".o";
constexpr std::string_view kNullDevice = kIsWindows ? "NUL" : "/dev/null";

bool is_absolute(std::string_view path);
bool has_folder(std::string_view path);
std::string_view file_name(std::string_view path);
// "." for a bare name.
std::string_view folder_of(std::string_view path);
// With its dot; empty where there is none.
std::string_view extension(std::string_view path);
std::string_view stem(std::string_view path);
// An absolute `name` is returned as it is.
std::string join_path(std::string_view folder, std::string_view name);
bool same_path(std::string_view left, std::string_view right);
bool is_inside(std::string_view path, std::string_view folder);

// With the slashes that we use, and with those that the system's programs expect.
std::string generic_path(std::string_view path);
std::string native_path(std::string_view path);

// The file name of a program on this platform.
std::string program_name(std::string_view name);
bool is_program_named(std::string_view path, std::string_view name);

}  // namespace nvcc_guard::base
