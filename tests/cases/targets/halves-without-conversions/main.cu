// atomicAdd on a target without it, with the macros that PyTorch's builder defines.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "check.h"

enum { kCount = 1 << 16 };

// Every value meets another, of any size.
__host__ __device__ unsigned short other(unsigned bits) { return bits * 40503u + (bits >> 3); }

__global__ void add(half *halves, half2 *pairs, __nv_bfloat16 *bfloats) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const half datum = __half_raw{other(i)};
  atomicAdd(&halves[i], datum);
  atomicAdd(&pairs[i], half2(__float2half(1), datum));
  atomicAdd(&bfloats[i], __nv_bfloat16(__nv_bfloat16_raw{other(i)}));
}

bool same(float a, float b) { return a == b || (a != a && b != b); }

int main() {
  half *halves = managed<half>(kCount);
  half2 *pairs = managed<half2>(kCount);
  __nv_bfloat16 *bfloats = managed<__nv_bfloat16>(kCount);
  for (unsigned i = 0; i < kCount; ++i) {
    pairs[i].y = halves[i] = __half_raw{(unsigned short)i};
    bfloats[i] = __nv_bfloat16_raw{(unsigned short)i};
  }
  add<<<kCount / 256, 256>>>(halves, pairs, bfloats);
  OK(cudaDeviceSynchronize());
  for (unsigned i = 0; i < kCount && failures < 9; ++i) {
    const unsigned short a = i, b = other(i);
    const float sum = __half2float(__float2half(__half2float(__half_raw{a}) + __half2float(__half_raw{b})));
    const float wide = __bfloat162float(__nv_bfloat16_raw{a}) + __bfloat162float(__nv_bfloat16_raw{b});
    CHECK(same(__half2float(halves[i]), sum) && same(__half2float(pairs[i].y), sum));
    CHECK(__half2float(pairs[i].x) == 1);
    CHECK(same(__bfloat162float(bfloats[i]), __bfloat162float(__float2bfloat16(wide))));
  }
  return failures;
}
