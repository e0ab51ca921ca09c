#pragma once

#include "nvcc_guard/remote/store.hpp"

namespace nvcc_guard::remote {

std::unique_ptr<Store> open_redis_store(const Address& address, const Config& config);
std::unique_ptr<Store> open_http_store(const Address& address, const Config& config);

}  // namespace nvcc_guard::remote
