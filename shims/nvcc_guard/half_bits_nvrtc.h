// half as it was up to CUDA 8. NVRTC gives no preprocessed text to edit, so macros rename the
// member while the toolkit's header is read.
#ifndef NVCC_GUARD_HALF_BITS_NVRTC_H
#define NVCC_GUARD_HALF_BITS_NVRTC_H

#define protected public
#define __x x
#include <cuda_fp16.h>
#undef __x
#undef protected

// __float2half_rn returned the bits, and those also made a half.
struct __nvcc_guard_rounded {
  __half __datum;
  __device__ operator unsigned short() const { return __datum.x; }
  __device__ operator __half() const { return __datum; }
};

static __device__ __forceinline__ float __half2float(unsigned short __bits) {
  return __half2float(__ushort_as_half(__bits));
}
static __device__ __forceinline__ float __half2float(__nvcc_guard_rounded __rounded) {
  return __half2float(__rounded.__datum);
}
#define __float2half_rn(...) (__nvcc_guard_rounded{__float2half_rn(__VA_ARGS__)})

#endif
