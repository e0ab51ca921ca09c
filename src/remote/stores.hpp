#pragma once

#include "nvcc_guard/remote/store.hpp"

namespace nvcc_guard::remote {

std::unique_ptr<Store> open_redis_store(const Address& address, const Config& config,
                                        Traffic& traffic);
std::unique_ptr<Store> open_http_store(const Address& address, const Config& config,
                                       Traffic& traffic);
std::unique_ptr<Store> open_folder_store(const Address& address, const Config& config,
                                         Traffic& traffic);
std::unique_ptr<Store> as_bazel_cache(std::unique_ptr<Store> http);

}  // namespace nvcc_guard::remote
