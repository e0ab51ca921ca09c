#include "nvcc_guard/base/error.hpp"
#include "stores.hpp"

namespace nvcc_guard::remote {

std::unique_ptr<Store> open_store(const Config& config) {
  const auto address = Address::parse(config.url);
  if (!address) throw base::Error("the address is malformed");
  if (address->scheme != "redis") return open_http_store(*address, config);
#ifdef NVCC_GUARD_WITH_REDIS
  return open_redis_store(*address, config);
#else
  throw base::Error("this build of nvcc-guard has no Redis client; use an HTTP or S3 cache");
#endif
}

}  // namespace nvcc_guard::remote
