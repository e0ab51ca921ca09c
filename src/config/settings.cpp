#include "nvcc_guard/config/settings.hpp"

#include <numeric>
#include <utility>

#include "config_file.hpp"
#include "nvcc_guard/base/disks.hpp"
#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/log.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/cache/ownership.hpp"
#include "nvcc_guard/repair/registry.hpp"
#include "setting_keys.hpp"

namespace nvcc_guard::config {
namespace {

using KeyKind = SettingKey::Kind;

constexpr std::string_view kProjectFile = "nvcc-guard.toml";

std::size_t edit_distance(std::string_view left, std::string_view right) {
  std::vector<std::size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : left) {
    auto diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const auto replaced = diagonal + static_cast<std::size_t>(c != right[at - 1]);
      diagonal = std::exchange(row[at], std::min({replaced, row[at] + 1, row[at - 1] + 1}));
    }
  }
  return row.back();
}

const SettingKey& key_named(std::string_view typed, const std::string& origin) {
  auto name = base::replace_all(base::lower(typed), "-", "_");
  if (name.starts_with("nvcc_guard_")) name.erase(0, name.find("d_") + 2);
  for (const auto& key : setting_keys()) {
    if (key.name == name) return key;
  }
  // Of two that are as near, the one with the same letters.
  const auto distance = [&](const SettingKey& key) {
    const bool shuffled =
        std::is_permutation(name.begin(), name.end(), key.name.begin(), key.name.end());
    return shuffled || base::contains(key.name, name) ? 1 : edit_distance(name, key.name);
  };
  const auto nearest = std::min_element(
      setting_keys().begin(), setting_keys().end(),
      [&](const auto& left, const auto& right) { return distance(left) < distance(right); });
  throw base::Error(base::format("{}: there is no setting \"{}\"; did you mean {}?", origin, typed,
                                 nearest->name));
}

std::string without_secrets(const SettingKey& key, std::string_view value) {
  constexpr std::string_view kHidden = "***";
  if (key.kind == KeyKind::Secret) return std::string(kHidden);
  if (key.kind != KeyKind::Url || value.starts_with("file:///")) return std::string(value);
  const auto scheme = value.substr(0, value.find("://") == kNotFound ? 0 : value.find("://") + 3);
  auto rest = value.substr(scheme.size());
  const auto at = rest.rfind('@');
  rest.remove_prefix(at + 1);
  const auto query = rest.find('?');
  return base::format("{}{}{}{}", scheme, at == kNotFound ? "" : "***@", rest.substr(0, query),
                      query == kNotFound ? "" : "?***");
}

// A bare name for nvcc is one to find on PATH.
std::string as_path(const SettingKey& key, const std::string& value, std::string_view folder,
                    const base::Environment& environment) {
  std::string path(base::trim(value));
  if (key.kind != KeyKind::Path || path.empty()) return value;
  if (path == "~" || path.starts_with("~/")) return base::home_folder(environment) + path.substr(1);
  if (key.name == "nvcc" && !base::has_folder(path)) return path;
  return path == "." ? std::string(folder) : base::join_path(folder, path);
}

void apply_file(Settings& settings, const std::string& path, const base::Environment& environment) {
  if (path.empty() || !base::status(path)) return;
  const auto text = base::read_file(path);
  if (!text) throw base::Error(base::format("cannot read {}: {}", path, base::last_system_error()));
  for (const auto& line : parse_config(*text, path)) {
    // A build runs in many folders, so a relative path is taken from the file's own.
    const auto value =
        as_path(key_named(line.key, line.origin), line.value, base::folder_of(path), environment);
    apply_setting(settings, line.key, value, line.origin);
  }
}

std::string nearest_project_file() {
  for (auto folder = base::current_folder();;) {
    if (auto path = base::join_path(folder, kProjectFile); base::link_status(path)) return path;
    const std::string parent(base::folder_of(folder));
    if (parent == folder) return "";
    folder = parent;
  }
}

// A link out of the project counts too, since nvcc runs what the profile beside the link names.
bool is_in_project(const std::string& nvcc, const std::string& project_file,
                   const base::Environment& environment) {
  const auto under_root = base::join_path(nvcc, "bin/" + base::program_name("nvcc"));
  const auto program =
      environment.find_program(base::has_folder(nvcc) && base::is_folder(nvcc) ? under_root : nvcc);
  if (!program) return false;
  const auto project = base::real_path(std::string(base::folder_of(project_file))).value_or("");
  const auto is_inside = [&](const std::string& path) {
    return base::is_inside(base::real_path(path).value_or("") + '/', project);
  };
  return is_inside(*program) || is_inside(std::string(base::folder_of(*program)));
}

// It can name programs to run and servers to trust, and anyone may have left one in /tmp.
void apply_project_file(Settings& settings, Purpose purpose, const base::Environment& environment) {
  const auto path = nearest_project_file();
  if (path.empty()) return;
  if (base::is_regular_file(path) && base::is_owned_by_user(path)) {
    const auto own_choice = settings.nvcc;
    apply_file(settings, path, environment);
    if (purpose == Purpose::Inspect && settings.nvcc != own_choice &&
        is_in_project(settings.nvcc, path, environment))
      settings.nvcc_left_out = std::exchange(settings.nvcc, own_choice);
    return;
  }
  settings.warnings.push_back({policy::Severity::Warning, "settings-not-trusted",
                               path + " is ignored, since it is not a file that you own", false, "",
                               path});
}

void apply_variables(Settings& settings, const base::Environment& environment) {
  for (const auto& key : setting_keys()) {
    std::string variable = "NVCC_GUARD_";
    for (const char c : key.name) variable += static_cast<char>(std::toupper(c));
    const auto value = environment.get(variable);
    if (base::trim(value).empty()) continue;
    apply_setting(settings, key.name, as_path(key, value, base::current_folder(), environment),
                  variable);
  }
}

// Machines with one home folder keep an index each, and share through a folder beside it.
void share_through_home(Settings& settings) {
  const cache::Layout layout{settings.dir};
  // The machine that exports the home folder has it on a local disk, and joins once another does.
  if (!settings.given.contains("remote") &&
      (layout.is_split() || base::is_folder(layout.shared()))) {
    auto& remote = settings.remote;
    remote = {.url = remote::url_of_folder(layout.shared()),
              .read_only = remote.read_only,
              .max_bytes =
                  settings.given.contains("remote_max_size") ? remote.max_bytes : settings.max_size,
              .implied = true};
  }
  // A node's disk is often small, or is its memory, and the user has not offered it.
  if (layout.is_split())
    settings.max_size = std::min(settings.max_size, base::disk_size(layout.local()) / 10);
}

}  // namespace

GivenValue Settings::value_of(std::string_view key) const {
  if (const auto found = given.find(key); found != given.end()) return found->second;
  if (key == "dir") return {dir, "default"};
  if (key == "remote" && remote.implied) return {remote.url, "default"};
  if (key == "slurm_scratch") return {slurm.scratch, "default"};
  return {std::string(key_named(key, "config").by_default), "default"};
}

Strings setting_names() {
  Strings names;
  for (const auto& key : setting_keys()) names.emplace_back(key.name);
  return names;
}

std::string setting_named(std::string_view typed, const std::string& origin) {
  return std::string(key_named(typed, origin).name);
}

void apply_setting(Settings& settings, std::string_view key, std::string_view value,
                   const std::string& origin) {
  const auto& known = key_named(key, origin);
  const auto shown = without_secrets(known, base::trim(value));
  if (!known.set(settings, base::trim(value))) {
    const auto more = known.name == "skip" ? ' ' + base::join(repair::repair_names(), ", ") : "";
    throw base::Error(base::format("{}: {} cannot be \"{}\"; it takes {}{}", origin, known.name,
                                   shown, known.allowed, more));
  }
  settings.given[std::string(known.name)] = {shown, origin};
}

std::string config_file(ConfigScope scope, const base::Environment& environment) {
  if (scope == ConfigScope::Project) {
    const auto path = nearest_project_file();
    return !path.empty() && base::is_owned_by_user(path)
               ? path
               : base::join_path(base::current_folder(), kProjectFile);
  }
  const auto folder = scope == ConfigScope::System ? base::system_config_folder(environment)
                                                   : base::user_config_folder(environment);
  return folder ? base::join_path(*folder, "config.toml") : "";
}

void store_setting(const std::string& file, std::string_view key,
                   std::optional<std::string> value) {
  const auto& known = key_named(key, "config");
  if (value) {
    const bool relative = known.kind == KeyKind::Path && !value->starts_with('~');
    // From a project's file, a path is meant to hold for every checkout.
    if (relative && file != base::join_path(base::current_folder(), kProjectFile))
      value = as_path(known, *value, base::current_folder(), {});
    Settings trial;
    apply_setting(trial, known.name, *value, "config");
  }
  const auto text = base::status(file) ? base::read_file(file) : "";
  const bool has_secret = value && without_secrets(known, *value) != *value;
  if (!text || !base::make_folders(std::string(base::folder_of(file))) ||
      !base::rewrite_file(file, with_setting(*text, file, known.name, value), has_secret))
    throw base::Error(base::format("cannot write {}: {}", file, base::last_system_error()));
}

void start_log(Settings& settings, const Strings& command) {
  if (settings.log.empty()) return;
  try {
    base::open_log(settings.log);
    base::log("command",
              base::format("in {}: {}", base::current_folder(), base::join(command, " ")));
  } catch (const base::Error& error) {
    settings.warnings.push_back({policy::Severity::Warning, "log-not-written",
                                 base::format("{}; going on without a log", error.what())});
  }
}

Settings load_settings(const base::Environment& environment, Purpose purpose) {
  Settings settings;
  for (const auto scope : {ConfigScope::System, ConfigScope::User})
    apply_file(settings, config_file(scope, environment), environment);
  apply_project_file(settings, purpose, environment);
  apply_variables(settings, environment);
  if (!base::trim(environment.get("NVCC_GUARD_NVCC")).empty()) settings.nvcc_left_out.clear();
  if (settings.dir.empty()) settings.dir = base::user_cache_folder(environment);
  settings.dir = cache::state_folder(settings.dir);
  if (settings.slurm.scratch.empty())
    settings.slurm.scratch = base::join_path(settings.dir, "scratch");
  remote::complete_from(environment, settings.remote);
  if (settings.cache) share_through_home(settings);
  return settings;
}

}  // namespace nvcc_guard::config
