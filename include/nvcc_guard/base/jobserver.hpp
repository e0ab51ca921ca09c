// A client of the GNU Make jobserver, which ninja and cargo serve too.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "nvcc_guard/base/environment.hpp"
#include "nvcc_guard/base/platform.hpp"

namespace nvcc_guard::base {

class Jobserver {
 public:
  explicit Jobserver(const Environment& environment);
  Jobserver(const Jobserver&) = delete;
  Jobserver& operator=(const Jobserver&) = delete;
  ~Jobserver();

  // False if the build has none, or make closed it to this command.
  bool connected() const { return handle_ >= 0; }
  // The N of the build's -jN.
  std::optional<int> job_limit() const { return job_limit_; }
  // Takes a token if one is free now.
  bool try_acquire();
  void release();

 private:
  void join(std::string_view makeflags);
  static Handle connect(const std::string& address);

  Handle handle_ = -1;
  std::optional<int> job_limit_;
  std::string tokens_;
};

}  // namespace nvcc_guard::base
