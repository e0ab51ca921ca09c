#ifdef __GNUC__
#pragma GCC system_header
#endif
// A file that reads half's member x was written when this returned the bits. Today's would compile
// in its calls, and the number would be converted instead.
#ifndef NVCC_GUARD_HALF_BITS_H
#define NVCC_GUARD_HALF_BITS_H
#if defined(__CUDACC__) && defined(__cplusplus)
#include "prelude.h"

__NVCC_GUARD_LOCAL __NVCC_GUARD_ANYWHERE unsigned short __nvcc_guard___float2half_rn(
    float __datum) {
  return __float2half_rn(__datum).x;
}

#endif
#endif
