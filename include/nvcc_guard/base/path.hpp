// Paths are UTF-8 strings. Nothing here touches the disk or folds "..", which links make unsound.
#pragma once

#include <string>
#include <string_view>

namespace nvcc_guard::base {

// Between the folders of PATH and its kin.
extern const std::string_view kPathListSeparator;
extern const std::string_view kObjectEnding;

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
bool is_inside(std::string_view path, std::string_view folder);
// The file name of a program on this platform.
std::string program_name(std::string_view name);

}  // namespace nvcc_guard::base
