// Each setting is a key in config.toml and a variable NVCC_GUARD_<KEY>. The variable wins.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nvcc_guard/base/environment.hpp"
#include "nvcc_guard/policy/decide.hpp"

namespace nvcc_guard::driver {

struct Settings {
  std::string nvcc;
  std::string dir;
  // Not set: ask the driver.
  std::optional<std::vector<arch::Capability>> gpus;
  policy::Settings policy;
  bool cache = true;
  std::int64_t max_size = std::int64_t{10} << 30U;
  // 0: as many as the machine can spare.
  int jobs = 0;
  bool quiet = false;
  bool disable = false;
};

// Reads the system's file, the user's, and the variables. Throws Error for a bad value, and says
// where it is and what is allowed.
Settings load_settings(const base::Environment& environment);

// `origin` names the place of the value in errors. Throws Error for an unknown key too.
void apply_setting(Settings& settings, std::string_view key, std::string_view value,
                   const std::string& origin);

}  // namespace nvcc_guard::driver
