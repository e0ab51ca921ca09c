#pragma GCC system_header
// A file that reads half's member x was written when these two took and gave bits. Today's would
// compile in its calls, and convert the number instead.
#ifndef NVCC_GUARD_HALF_BITS_H
#define NVCC_GUARD_HALF_BITS_H
#if defined(__CUDACC__) && defined(__cplusplus)
#include "prelude.h"

extern "C++" {
struct __nvcc_guard_half_or_bits {
  __half __value;
  __NVCC_GUARD_ANYWHERE operator unsigned short() const { return __value.x; }
  __NVCC_GUARD_ANYWHERE operator __half() const { return __value; }
};

__NVCC_GUARD_LOCAL __NVCC_GUARD_ANYWHERE __nvcc_guard_half_or_bits
__nvcc_guard___float2half_rn(float __value) {
  const __nvcc_guard_half_or_bits __result = {__float2half_rn(__value)};
  return __result;
}

__NVCC_GUARD_LOCAL __NVCC_GUARD_ANYWHERE float __nvcc_guard___half2float(__half __value) {
  return __half2float(__value);
}

__NVCC_GUARD_LOCAL __NVCC_GUARD_ANYWHERE float __nvcc_guard___half2float(unsigned short __bits) {
  __half __value;
  __value.x = __bits;
  return __half2float(__value);
}

__NVCC_GUARD_LOCAL __NVCC_GUARD_ANYWHERE float __nvcc_guard___half2float(
    __nvcc_guard_half_or_bits __either) {
  return __half2float(__either.__value);
}
}

#endif
#endif
