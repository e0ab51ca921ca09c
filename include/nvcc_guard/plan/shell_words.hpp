// nvcc hands each step to /bin/sh. We run steps without a shell, so we must cut them as it would.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::plan {

using VariableLookup = std::function<std::string(const std::string& name)>;

// Handles quotes, backslashes, $NAME and ${NAME}. Returns nothing for a line in which a shell
// would do more than that: redirect, substitute a command, match file names.
std::optional<Strings> split_shell_words(std::string_view line, const VariableLookup& variable);

}  // namespace nvcc_guard::plan
