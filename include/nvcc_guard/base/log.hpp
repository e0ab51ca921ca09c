// The file that the log setting names. Many processes append to it, a whole line at a time.
#pragma once

#include <string>
#include <string_view>

namespace nvcc_guard::base {

// Call it before any thread logs. Throws Error if the file cannot be written.
void open_log(const std::string& path);
bool is_logging();
void log(std::string_view topic, std::string_view text);

}  // namespace nvcc_guard::base
