// A layer for several vendors, which forwards each call whatever its arguments.
#include <cuda_runtime.h>

#include <utility>

#define FORWARD(name)                                                                        \
  template <class... Args>                                                                   \
  auto gpu##name(Args &&...args) -> decltype(cuda##name(std::forward<Args>(args)...)) {      \
    return cuda##name(std::forward<Args>(args)...);                                          \
  }

namespace portable {
FORWARD(MemPrefetchAsync)
FORWARD(MemAdvise)
}  // namespace portable

int prefetch_on_host(void *memory, cudaStream_t stream);
