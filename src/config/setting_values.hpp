// Values as people type them. Each parser returns nothing for a value that it cannot read.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "nvcc_guard/arch/arch.hpp"

namespace nvcc_guard::config {

std::optional<bool> parse_switch(std::string_view text);
// As in 500M, 10G or "1.5 GiB". K, M, G and T are powers of 1024, and kB, MB and so on of 1000.
std::optional<std::int64_t> parse_size(std::string_view text);
std::optional<std::vector<arch::Target>> parse_target_list(std::string_view text);

}  // namespace nvcc_guard::config
