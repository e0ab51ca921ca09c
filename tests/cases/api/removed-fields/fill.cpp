// This file needs no repair.
#include <cuda_runtime_api.h>

cudaDeviceProp properties_of(int device) {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, device);
  return properties;
}
