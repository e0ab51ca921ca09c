// The test of a shared cache that `doctor` has the daemon's program make.
#pragma once

#include "nvcc_guard/remote/address.hpp"

namespace nvcc_guard::remote {

struct Verdict {
  // "ok", or the cause: address, certificate, credentials, permission or server.
  std::string outcome;
  // What was done or what went wrong, with no secret in it.
  std::string detail;

  bool ok() const { return outcome == "ok"; }
};

// Writes an object, reads it back, compares and removes it. With `read_only`, it only reads.
Verdict round_trip(const Config& config);

}  // namespace nvcc_guard::remote
