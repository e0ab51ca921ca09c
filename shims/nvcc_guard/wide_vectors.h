// CUDA 13's names for the vectors that were always aligned to 16 bytes, for an older NVRTC. Only
// those that the program misses become global.
#ifndef NVCC_GUARD_WIDE_VECTORS_H
#define NVCC_GUARD_WIDE_VECTORS_H

#define __NVCC_GUARD_WIDE(Vector, Part)                                                      \
  typedef Vector Vector##_16a;                                                               \
  static __device__ __forceinline__ Vector make_##Vector##_16a(Part __x, Part __y, Part __z, \
                                                               Part __w) {                   \
    return make_##Vector(__x, __y, __z, __w);                                                \
  }

namespace __nvcc_guard_vectors {
__NVCC_GUARD_WIDE(double4, double)
__NVCC_GUARD_WIDE(long4, long)
__NVCC_GUARD_WIDE(ulong4, unsigned long)
__NVCC_GUARD_WIDE(longlong4, long long)
__NVCC_GUARD_WIDE(ulonglong4, unsigned long long)
}  // namespace __nvcc_guard_vectors

#define __NVCC_GUARD_EXPORT(name) using ::__nvcc_guard_vectors::name;
__NVCC_GUARD_MISSED_wide_vectors
#undef __NVCC_GUARD_EXPORT

#endif
