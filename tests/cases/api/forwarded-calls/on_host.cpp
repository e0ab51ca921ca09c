#include "portable.h"

int prefetch_on_host(void *memory, cudaStream_t stream) {
  return portable::gpuMemPrefetchAsync(memory, 4096, cudaCpuDeviceId, stream);
}
