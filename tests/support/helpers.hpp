#pragma once

#include <cstdlib>
#include <map>
#include <random>
#include <stdexcept>

#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/cmdline/invocation.hpp"
#include "nvcc_guard/targets/decide.hpp"
#include "support/catch.hpp"

namespace nvcc_guard::test {

using Files = std::map<std::string, std::string>;

inline cmdline::FileReader reader_of(const Files& files) {
  return [&files](const std::string& path, std::size_t limit) -> std::optional<std::string> {
    const auto found = files.find(path);
    if (found == files.end()) return std::nullopt;
    return found->second.substr(0, limit);
  };
}

inline cmdline::Invocation invocation_of(std::string_view words, const Files& files = {}) {
  auto parsed = cmdline::parse({base::split(words, " ")}, reader_of(files));
  if (!parsed) throw std::invalid_argument(parsed.failure().reason);
  return *parsed;
}

inline bool says(const targets::Decision& decision, std::string_view text) {
  return base::any_of(decision.findings,
                      [&](const auto& one) { return base::contains(one.message, text); });
}

// The message of the Error that `work` throws; empty if it throws none.
template <class Work>
std::string error_of(const Work& work) {
  try {
    work();
  } catch (const base::Error& error) {
    return error.what();
  }
  return "";
}

// Seeded by NVCC_GUARD_TEST_SEED, so that a failure can be had again.
class Random {
 public:
  Random()
      : engine_(static_cast<std::uint64_t>(
            base::to_integer(base::Environment::current().get("NVCC_GUARD_TEST_SEED"))
                .value_or(1))) {}

  std::size_t below(std::size_t limit) { return engine_() % limit; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  template <class Range>
  auto pick(const Range& range) {
    return range[below(range.size())];
  }

 private:
  std::mt19937_64 engine_;
};

class Scratch {
 public:
  Scratch() : folder_(base::temporary_folder(base::Environment::current())) {}

  std::string path(std::string_view name) const { return base::join_path(folder_.path(), name); }
  std::string write(std::string_view name, std::string_view content) const {
    REQUIRE(base::make_private_folder(std::string(base::folder_of(path(name)))));
    REQUIRE(base::write_file(path(name), content));
    return path(name);
  }

 private:
  base::TemporaryFolder folder_;
};

}  // namespace nvcc_guard::test
