// nvcc's option table (db/nvcc_options.table).
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "nvcc_guard/base/codec.hpp"

namespace nvcc_guard::cmdline {

enum class Takes { Nothing, Value, JoinedValue, OptionalValue };
enum class Role { None, Query, Target, Keep, Scheduling, Timing, NvccOnly };

struct Option {
  std::string long_name;
  std::string short_name;
  Takes takes = Takes::Nothing;
  Role role = Role::None;

  NVCC_GUARD_FIELDS(long_name, short_name, takes, role)
};

using Options = std::vector<Option>;

const Options& known_options();

// The options that the text of `nvcc --help` lists.
Options options_in_help(std::string_view help);

}  // namespace nvcc_guard::cmdline
