#include "nvcc_guard/driver/settings.hpp"

#include <array>
#include <cctype>

#include "config_file.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/policy/repair_names.hpp"
#include "setting_values.hpp"

namespace nvcc_guard::driver {
namespace {

using Value = std::string_view;

template <class T>
bool assign(T& setting, const std::optional<T>& value) {
  if (value) setting = *value;
  return value.has_value();
}

// The names are in the order of the enumerators.
template <class Enum>
std::optional<Enum> choice(Value value, std::initializer_list<std::string_view> names) {
  const auto* found = std::find(names.begin(), names.end(), base::lower(value));
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

bool set_gpus(Settings& settings, Value value) {
  settings.gpus.reset();
  if (base::lower(value) == "auto") return true;
  auto& gpus = settings.gpus.emplace();
  if (base::lower(value) == "none") return true;
  for (const auto& target : parse_target_list(value).value_or(std::vector<arch::Target>{})) {
    base::add_unique(gpus, target.arch.capability);
  }
  std::sort(gpus.begin(), gpus.end());
  return !gpus.empty();
}

bool set_targets(Settings& settings, Value value) {
  auto& policy = settings.policy;
  policy.target_list.clear();
  if (assign(policy.targets, choice<policy::TargetMode>(value, {"repair", "local", "all"})))
    return true;
  policy.targets = policy::TargetMode::List;
  return assign(policy.target_list, parse_target_list(value));
}

bool set_jobs(Settings& settings, Value value) {
  constexpr std::int64_t kMostJobs = 4096;
  const auto jobs = base::to_integer(value).value_or(0);
  settings.jobs = static_cast<int>(std::clamp<std::int64_t>(jobs, 0, kMostJobs));
  return jobs > 0 || base::lower(value) == "auto";
}

bool set_skip(Settings& settings, Value value) {
  auto& skipped = settings.policy.skipped = base::split(base::lower(value), ",; ");
  const auto known = policy::repair_names();
  if (base::has(skipped, "all")) skipped = known;
  std::erase(skipped, "none");
  return !base::any_of(skipped, [&](const std::string& name) { return !base::has(known, name); });
}

struct Key {
  std::string_view name;
  std::string_view allowed;
  bool (*set)(Settings&, Value);
};

constexpr std::array<Key, 13> kKeys{{
    {"nvcc", "a path", [](Settings& to, Value value) { return !(to.nvcc = value).empty(); }},
    {"dir", "a path", [](Settings& to, Value value) { return !(to.dir = value).empty(); }},
    {"gpus", "auto, none, or a list such as 8.6,9.0", set_gpus},
    {"targets", "repair, local, all, or a list such as 8.0;9.0+PTX", set_targets},
    {"warp", "auto, lockstep or independent",
     [](Settings& to, Value value) {
       return assign(to.policy.warp,
                     choice<policy::WarpSetting>(value, {"auto", "lockstep", "independent"}));
     }},
    {"launch_bounds", "clamp, drop or off",
     [](Settings& to, Value value) {
       return assign(to.policy.launch_bounds,
                     choice<policy::BoundsSetting>(value, {"clamp", "drop", "off"}));
     }},
    {"skip", "none, all, or a list of", set_skip},
    {"strict", "true or false",
     [](Settings& to, Value value) { return assign(to.policy.strict, parse_switch(value)); }},
    {"cache", "on or off",
     [](Settings& to, Value value) { return assign(to.cache, parse_switch(value)); }},
    {"max_size", "a size such as 500M or 10G",
     [](Settings& to, Value value) { return assign(to.max_size, parse_size(value)); }},
    {"jobs", "auto, or a number from 1 up", set_jobs},
    {"quiet", "true or false",
     [](Settings& to, Value value) { return assign(to.quiet, parse_switch(value)); }},
    {"disable", "true or false",
     [](Settings& to, Value value) { return assign(to.disable, parse_switch(value)); }},
}};

void apply_file(Settings& settings, const std::string& folder) {
  const auto path = base::join_path(folder, "config.toml");
  if (!base::status(path)) return;
  const auto text = base::read_file(path);
  if (!text) throw base::Error(base::format("cannot read {}: {}", path, base::last_system_error()));
  for (const auto& line : parse_config(*text, path)) {
    apply_setting(settings, line.key, line.value, line.origin);
    // A build runs in many folders, so a relative path is taken from the file's own.
    if (line.key == "dir" && !settings.dir.starts_with('~'))
      settings.dir = base::join_path(folder, settings.dir);
  }
}

std::string variable_for(std::string_view key) {
  std::string name = "NVCC_GUARD_";
  for (const char c : key) name += static_cast<char>(std::toupper(c));
  return name;
}

void expand_home(std::string& path, const base::Environment& environment) {
  if (path.starts_with("~/")) path = base::join_path(environment.get("HOME"), path.substr(2));
}

}  // namespace

void apply_setting(Settings& settings, std::string_view key, std::string_view value,
                   const std::string& origin) {
  Strings names;
  for (const auto& known : kKeys) {
    names.emplace_back(known.name);
    if (known.name != key) continue;
    if (known.set(settings, base::trim(value))) return;
    const auto more = key == "skip" ? ' ' + base::join(policy::repair_names(), ", ") : "";
    throw base::Error(base::format("{}: {} cannot be \"{}\"; it takes {}{}", origin, key, value,
                                   known.allowed, more));
  }
  throw base::Error(base::format("{}: there is no setting \"{}\"; the settings are {}", origin, key,
                                 base::join(names, ", ")));
}

Settings load_settings(const base::Environment& environment) {
  Settings settings;
  apply_file(settings, base::system_config_folder());
  if (const auto folder = base::user_config_folder(environment)) apply_file(settings, *folder);
  for (const auto& key : kKeys) {
    const auto variable = variable_for(key.name);
    const auto value = environment.get(variable);
    if (!base::trim(value).empty()) apply_setting(settings, key.name, value, variable);
  }
  expand_home(settings.nvcc, environment);
  expand_home(settings.dir, environment);
  if (settings.dir.empty()) settings.dir = base::user_cache_folder(environment);
  if (!base::is_absolute(settings.dir))
    settings.dir = base::join_path(base::current_folder(), settings.dir);
  return settings;
}

}  // namespace nvcc_guard::driver
