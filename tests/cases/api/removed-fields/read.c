#include <cuda_runtime_api.h>

struct summary { int clockRate; };

int clock_from_c(const struct cudaDeviceProp *all) {
  struct summary own = {.clockRate = 1}, *pointer = &own;
  pointer->clockRate += all[0].clockRate;
  return own.clockRate - 1 + all->clockRate - (*all).clockRate;
}

int is_managed_from_c(const void *pointer) {
  struct cudaPointerAttributes attributes;
  return cudaPointerGetAttributes(&attributes, pointer) ? -1 : attributes.isManaged;
}
