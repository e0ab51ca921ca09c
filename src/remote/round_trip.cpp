#include "nvcc_guard/remote/round_trip.hpp"

#include <array>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/system.hpp"
#include "nvcc_guard/remote/manifest.hpp"
#include "nvcc_guard/remote/store.hpp"

namespace nvcc_guard::remote {
namespace {

// In the order of the enumerators.
constexpr std::array<const char*, 5> kCauseNames{"address", "certificate", "credentials",
                                                 "permission", "server"};

void write_and_read(Store& store, const Object& sample) {
  store.put({sample});
  const auto back = store.get({sample.name}).front();
  store.remove(sample.name);
  if (!back) throw Fault(Cause::Permission, "it took a write, but does not let it be read");
  if (*back != sample.bytes) throw Fault(Cause::Server, "it gave back other bytes than it took");
}

}  // namespace

Verdict round_trip(const Config& config) {
  const auto key = unique_digest();
  const Object sample{manifest_name(key), manifest_with("", {.id = {key, key}})};
  try {
    Traffic traffic = 0;
    const auto store = open_store(config, traffic);
    if (store->get({sample.name}).front())
      throw Fault(Cause::Address,
                  "it has an answer for a name that nobody wrote, so it is no cache");
    const auto begun = base::monotonic_ms();
    store->get({sample.name});
    const auto reply_ms = base::monotonic_ms() - begun;
    if (!config.read_only) write_and_read(*store, sample);
    if (const auto doubt = store->doubt()) throw Fault(*doubt);
    return {"ok", base::format("{}; a reply takes {} ms",
                               config.read_only ? "it answers reads" : "written, read and compared",
                               reply_ms)};
  } catch (const Fault& fault) {
    return {kCauseNames.at(static_cast<std::size_t>(fault.cause)), describe(fault, config)};
  }
}

}  // namespace nvcc_guard::remote
