#include <cuda_runtime.h>

int bind_from_cxx(texture<float> &reference, const float *memory) {
  return cudaBindTexture(0, reference, memory, 400);
}
