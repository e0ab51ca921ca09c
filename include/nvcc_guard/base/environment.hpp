#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::base {

// A set of variables, as a value: ours is read once, and children get edited copies.
class Environment {
 public:
  Environment() = default;
  explicit Environment(Strings entries) : entries_(std::move(entries)) {}
  static Environment current();

  std::optional<std::string> find(std::string_view name) const;
  // Empty where the variable is not set.
  std::string get(std::string_view name) const { return find(name).value_or(""); }
  void set(std::string_view name, std::string_view value);
  void unset(std::string_view name);
  // For the programs that are started in it.
  void set_temporary_folder(const std::string& folder);
  // Each is NAME=value.
  const Strings& entries() const { return entries_; }

  // The folders of PATH, in order.
  Strings search_path() const;
  // What running `name` would start, as a shell finds it.
  std::optional<std::string> find_program(const std::string& name) const;

 private:
  Strings entries_;
};

}  // namespace nvcc_guard::base
