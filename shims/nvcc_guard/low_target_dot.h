// The dot product of four bytes, below 6.1.
#ifndef NVCC_GUARD_LOW_TARGET_DOT_H
#define NVCC_GUARD_LOW_TARGET_DOT_H
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 610
#ifdef __GNUC__
#pragma GCC system_header
#endif

#define __NVCC_GUARD_DOT(Word, Bytes)                                                         \
  static __device__ __forceinline__ Word __dp4a(Bytes __a, Bytes __b, Word __sum) {           \
    return unsigned(__sum) + (__a.x * __b.x + __a.y * __b.y + __a.z * __b.z + __a.w * __b.w); \
  }                                                                                           \
  static __device__ __forceinline__ Word __dp4a(Word __a, Word __b, Word __sum) {             \
    return __dp4a(make_##Bytes(__a, __a >> 8, __a >> 16, __a >> 24),                          \
                  make_##Bytes(__b, __b >> 8, __b >> 16, __b >> 24), __sum);                  \
  }
__NVCC_GUARD_DOT(int, char4)
__NVCC_GUARD_DOT(unsigned, uchar4)

#endif
#endif
