#include <cuda_runtime_api.h>

int bind_from_c(const void *symbol, const void *memory, size_t *offset) {
  const struct textureReference *reference;
  cudaError_t status = cudaGetTextureReference(&reference, symbol);
  return status ? status : cudaBindTexture(offset, reference, memory, &reference->channelDesc, 400);
}
