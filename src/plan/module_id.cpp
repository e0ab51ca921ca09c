#include "nvcc_guard/plan/module_id.hpp"

#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::plan {

void make_module_id_late(Unit& unit) {
  for (auto& step : unit.steps) {
    if (step.tool != Tool::Cicc) continue;
    step.late_input = step.input(".module_id");
    std::erase(step.inputs, step.late_input);
  }
}

std::optional<std::string> stable_module_id(std::string_view id, const base::Digest& object) {
  // As in _38cebf3f_4_s_cu_7a10c49e_4077: a hash, the name's length, the name, and the rest.
  constexpr std::size_t kHashDigits = 8;
  const auto parts = base::split(id, "_");
  const auto name_size = parts.size() >= 4 ? base::to_integer(parts[1]).value_or(0) : 0;
  if (name_size <= 0) return std::nullopt;
  const auto rest_start =
      parts[0].size() + parts[1].size() + static_cast<std::size_t>(name_size) + 4;
  const auto rest = id.substr(std::min(rest_start, id.size()));
  if (rest.find_first_not_of("0123456789abcdef") != kHashDigits || rest[kHashDigits] != '_' ||
      !base::to_integer(rest.substr(kHashDigits + 1))) {
    return std::nullopt;
  }
  return std::string(id.substr(0, rest_start)) + object.hex().substr(0, 2 * kHashDigits);
}

std::optional<std::string> with_module_id(std::string_view text, const std::string& id,
                                          const std::string& other) {
  constexpr std::string_view kDefinition = "#define _NV_ANON_NAMESPACE _GLOBAL__N_";
  auto edited =
      base::replace_all(text, std::string(kDefinition) + id, std::string(kDefinition) + other);
  if (base::contains(edited, id)) return std::nullopt;
  return edited;
}

}  // namespace nvcc_guard::plan
