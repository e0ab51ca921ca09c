// libFuzzer's entry points. FUZZ_TARGET names the target, and its seeds go to FUZZ_CORPUS.
#include <cstdint>
#include <stdexcept>

#include "nvcc_guard/base/environment.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/path.hpp"
#include "targets.hpp"

namespace {

const nvcc_guard::fuzz::Target& chosen() {
  static const auto kName = nvcc_guard::base::Environment::current().get("FUZZ_TARGET");
  for (const auto& target : nvcc_guard::fuzz::targets()) {
    if (target.name == kName) return target;
  }
  throw std::invalid_argument("FUZZ_TARGET names no target");
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  namespace base = nvcc_guard::base;
  const auto corpus = base::Environment::current().get("FUZZ_CORPUS");
  for (const auto& seed : chosen().seeds())
    base::write_file(base::join_path(corpus, base::digest_of(seed).hex()), seed);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen().run({reinterpret_cast<const char*>(data), size});
  return 0;
}
