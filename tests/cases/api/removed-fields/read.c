#include <cuda_runtime_api.h>

struct summary { int clockRate; };

static struct summary global;
static int *const address = &global.clockRate;

static struct cudaDeviceProp copy_of(const struct cudaDeviceProp *one) { return *one; }

int clock_from_c(const struct cudaDeviceProp *all) {
  struct summary own = {.clockRate = 1}, *pointer = &own;
  pointer->clockRate += all[0].clockRate;
  *address = copy_of(all).clockRate - (*all).clockRate;
  return own.clockRate - 1 + global.clockRate + pointer++->clockRate - all->clockRate - 1;
}

int is_managed_from_c(const void *pointer) {
  struct cudaPointerAttributes attributes;
  return cudaPointerGetAttributes(&attributes, pointer) ? -1 : attributes.isManaged;
}
