#include "setting_values.hpp"

#include <cstdlib>

#include "nvcc_guard/arch/catalogue.hpp"
#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::config {

std::optional<bool> parse_switch(std::string_view text) {
  const auto word = base::lower(text);
  if (word == "true" || word == "on" || word == "yes" || word == "1") return true;
  if (word == "false" || word == "off" || word == "no" || word == "0") return false;
  return std::nullopt;
}

std::optional<std::int64_t> parse_size(std::string_view text) {
  // from_chars for doubles would bring in the maths library, and loading that slows every hit.
  const std::string number(text.substr(0, text.find_first_not_of("0123456789.")));
  char* end = nullptr;
  double amount = std::strtod(number.c_str(), &end);
  if (*end != '\0') return std::nullopt;
  const auto unit = base::lower(base::trim(text.substr(number.size())));
  if (!unit.empty() && unit != "b") {
    const auto power = std::string_view("kmgt").find(unit.front());
    const auto ending = unit.substr(1);
    const bool known = ending.empty() || ending == "b" || ending == "i" || ending == "ib";
    if (power == std::string_view::npos || !known) return std::nullopt;
    for (std::size_t step = 0; step <= power; ++step) amount *= ending == "b" ? 1000 : 1024;
  }
  if (!(amount >= 1 && amount < 1e18)) return std::nullopt;
  return static_cast<std::int64_t>(amount);
}

std::optional<std::vector<arch::Target>> parse_target_list(std::string_view text) {
  std::vector<arch::Target> targets;
  for (const auto& item : base::split(text, ",; \t")) {
    const auto typed = arch::parse_typed_target(item);
    if (!typed || !arch::is_plausible(typed->front().arch)) return std::nullopt;
    for (const auto& target : *typed) base::add_unique(targets, target);
  }
  return targets.empty() ? std::nullopt : std::optional(targets);
}

}  // namespace nvcc_guard::config
