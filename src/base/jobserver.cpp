#include "nvcc_guard/base/jobserver.hpp"

#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::base {

// A build script may run a make with a jobserver of its own, which is then the nearer.
Jobserver::Jobserver(const Environment& environment) {
  join(environment.get("MAKEFLAGS"));
  if (!connected()) join(environment.get("CARGO_MAKEFLAGS"));
}

void Jobserver::join(std::string_view makeflags) {
  std::string address;
  for (const auto& flag : split(makeflags, " ")) {
    if (flag == "--") break;  // Variables follow.
    if (flag.starts_with("--jobserver-auth=") || flag.starts_with("--jobserver-fds=")) {
      address = flag.substr(flag.find('=') + 1);
    } else if (flag.starts_with("-j")) {
      if (const auto limit = to_integer(flag.substr(2))) job_limit_ = static_cast<int>(*limit);
    }
  }
  handle_ = connect(address);
}

}  // namespace nvcc_guard::base
