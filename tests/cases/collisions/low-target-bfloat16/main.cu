// atomicAdd for bfloat16, to both halves of one word, on a target that lacks it.
#include <cuda_bf16.h>
#include "check.h"

__global__ void add(__nv_bfloat16 *sums, float *olds) {
  const int odd = threadIdx.x % 2;
  atomicAdd(olds + odd, __bfloat162float(atomicAdd(sums + odd, __float2bfloat16(odd ? -2 : 1))));
}

int main() {
  __nv_bfloat16 *sums = managed<__nv_bfloat16>(2);
  float *olds = managed<float>(2);
  add<<<4, 64>>>(sums, olds);
  OK(cudaDeviceSynchronize());
  SAME(__bfloat162float(sums[0]), 128);
  SAME(__bfloat162float(sums[1]), -256);
  SAME(olds[0], 127 * 128 / 2);
  SAME(olds[1], -127 * 128);
  return failures;
}
