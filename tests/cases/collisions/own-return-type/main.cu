// The program's atomicAdd differs from the toolkit's only in what it returns.
#include <cuda_fp16.h>
#include "check.h"

static inline __device__ void atomicAdd(half *address, half) { *address = __float2half(7); }

__global__ void run(half *value, float *sum) {
  atomicAdd(value, *value);
  atomicAdd(sum, 2);
}

int main() {
  half *value = managed<half>(1);
  float *sum = managed<float>(1);
  run<<<1, 1>>>(value, sum);
  OK(cudaDeviceSynchronize());
  SAME(__half2float(*value) + *sum, 9);
  return failures;
}
