#ifdef __GNUC__
#pragma GCC system_header
#endif
// Up to CUDA 8, these two needed no header and kept a half's bits in an unsigned short.
#ifndef NVCC_GUARD_HALF_AS_SHORT_H
#define NVCC_GUARD_HALF_AS_SHORT_H
#ifdef __CUDACC__

static __device__ __forceinline__ unsigned short __float2half_rn(float __datum) {
  unsigned short __bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(__bits) : "f"(__datum));
  return __bits;
}

static __device__ __forceinline__ float __half2float(unsigned short __bits) {
  float __datum;
  asm("cvt.f32.f16 %0, %1;" : "=f"(__datum) : "h"(__bits));
  return __datum;
}

#endif
#endif
