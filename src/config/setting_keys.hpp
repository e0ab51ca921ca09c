// The table of settings.
#pragma once

#include <span>

#include "nvcc_guard/config/settings.hpp"

namespace nvcc_guard::config {

struct SettingKey {
  enum class Kind { Plain, Path, Url, Secret };

  std::string_view name;
  std::string_view by_default;
  std::string_view allowed;
  bool (*set)(Settings&, std::string_view);
  Kind kind = Kind::Plain;
};

std::span<const SettingKey> setting_keys();

}  // namespace nvcc_guard::config
