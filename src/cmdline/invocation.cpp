#include "nvcc_guard/cmdline/invocation.hpp"

#include <array>
#include <stdexcept>

#include "nvcc_guard/base/path.hpp"

namespace nvcc_guard::cmdline {
namespace {

struct PhaseOption {
  std::string_view name;
  Phase phase;
};

// Of several, nvcc takes the one that stops earliest.
constexpr std::array<PhaseOption, 14> kPhaseOptions{{
    {"generate-dependencies", Phase::Dependencies},
    {"generate-nonsystem-dependencies", Phase::Dependencies},
    {"preprocess", Phase::Preprocess},
    {"ptx", Phase::Ptx},
    {"optix-ir", Phase::Ptx},
    {"ltoir", Phase::Ptx},
    {"cubin", Phase::Cubin},
    {"fatbin", Phase::Fatbin},
    {"device-link", Phase::DeviceLink},
    {"cuda", Phase::Compile},
    {"compile", Phase::Compile},
    {"device-c", Phase::Compile},
    {"device-w", Phase::Compile},
    {"lib", Phase::Link},
}};

}  // namespace

Argument make_option(std::string_view long_name, std::string_view value) {
  for (const auto& option : known_options()) {
    if (option.long_name != long_name) continue;
    Argument argument{option.long_name, std::string(value), option.role, {"--" + option.long_name}};
    if (!value.empty()) argument.spelling.emplace_back(value);
    return argument;
  }
  throw std::logic_error("no such nvcc option: " + std::string(long_name));
}

bool Invocation::has(std::string_view name) const {
  return base::any_of(arguments, [&](const Argument& argument) { return argument.name == name; });
}

bool Invocation::has(Role role) const {
  return base::any_of(arguments, [&](const Argument& argument) { return argument.role == role; });
}

Strings Invocation::values(std::string_view name) const {
  Strings found;
  for (const auto& argument : arguments) {
    if (argument.name == name) found.push_back(argument.value);
  }
  return found;
}

std::optional<std::string> Invocation::last(std::string_view name) const {
  const auto found = values(name);
  return found.empty() ? std::nullopt : std::optional(found.back());
}

Strings Invocation::inputs() const {
  Strings found;
  for (const auto& argument : arguments) {
    if (argument.is_input()) found.push_back(argument.value);
  }
  return found;
}

Strings Invocation::device_sources() const {
  const auto language = last("x");
  auto sources = inputs();
  std::erase_if(sources, [&](const std::string& input) {
    const auto ending = base::extension(input);
    return language ? *language != "cu" : ending != ".cu" && ending != ".ptx";
  });
  return sources;
}

Phase Invocation::phase() const {
  for (const auto& option : kPhaseOptions) {
    if (has(option.name)) return option.phase;
  }
  return Phase::Link;
}

void Invocation::remove(Role role) {
  std::erase_if(arguments, [&](const Argument& argument) { return argument.role == role; });
}

}  // namespace nvcc_guard::cmdline
