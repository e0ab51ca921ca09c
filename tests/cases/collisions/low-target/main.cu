// atomicAdd for double, half and half2, half arithmetic and __dp4a, on a target that has none of them.
#include <cuda_fp16.h>
#include "check.h"

__global__ void add(double *sum, half *halves, half2 *pair, int *count) {
  atomicAdd(sum, 1);
  atomicAdd(halves + threadIdx.x % 2, __float2half(1 + threadIdx.x % 2));
  atomicAdd(pair, __floats2half2_rn(1, -2));
  atomicAdd(count, 1);
}

__global__ void compute(float *out, half a, half b) {
  half sum = a + b;
  sum *= __hfma(a, b, -a);
  out[0] = sum > a ? __half2float(sum) : 0;
  out[1] = __high2float(__hmul2(half2(a, b), half2(b, b))) + __dp4a(0x01ff0203, 0x01020101, 100);
}

int main() {
  float *out = managed<float>(2);
  compute<<<1, 1>>>(out, __float2half(2), __float2half(3));
  double *sum = managed<double>(1);
  half *halves = managed<half>(2);
  half2 *pair = managed<half2>(1);
  int *count = managed<int>(1);
  add<<<4, 64>>>(sum, halves, pair, count);
  OK(cudaDeviceSynchronize());
  SAME(out[0], 20);
  SAME(out[1], 113);
  SAME(*sum + *count, 512);
  SAME(__half2float(halves[0]), 128);
  SAME(__half2float(halves[1]), 256);
  SAME(__low2float(*pair), 256);
  SAME(__high2float(*pair), -512);
  return failures;
}
