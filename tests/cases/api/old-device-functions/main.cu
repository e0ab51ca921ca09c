// Intrinsics under their first names, and half as it was up to CUDA 8.
#include <cuda_fp16.h>
#include <math_functions.hpp>
#include "check.h"

void run_shorts(float *out);

// The shim has a function of this name, which nothing here misses.
__device__ int trap = 3;

// Its own overloads must not take the calls of the old ones.
__device__ int saturate(int x) { return x + 100; }
__device__ float2 saturate(float2 v) { return make_float2(saturate(v.x), saturate(v.y)); }

__global__ void run(float *out, float x) {
  half h;
  h.x = __float2half_rn(x);
  out[2] = h.x;
  out[3] = __half2float(h.x);
  h.x ^= 0x8000;
  const half whole = __float2half_rn(x);
  out[4] = __half2float(h) * __half2float(whole);
  out[5] = int_as_float(float_as_int(x) & 0x7fffffff) + saturate(x) + mul24(trap, 2);
  out[6] = float2int(x) * 10 + float2int(x, cudaRoundMinInf);
  const half braced = {0x4100};
  h = __float2half_rn(x);
  out[8] = __half2float(braced) - __half2float(h);
  out[9] = saturate(1) + saturate(make_float2(x, -x)).y;
  out[7] = mulhi(-1, 5) + 10 * mulhi(0x80000000u, 4u);
}

int main() {
  float *out = managed<float>(10);
  run_shorts(out);
  run<<<1, 1>>>(out, -2.5f);
  OK(cudaDeviceSynchronize());
  const float wanted[] = {0xc100, -2.5, 0xc100, -2.5, -6.25, 8.5, -23, 19, 5, 102};
  for (int i = 0; i < 10; i++) SAME(out[i], wanted[i]);
  return failures;
}
