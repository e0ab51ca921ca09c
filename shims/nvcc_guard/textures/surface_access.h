// Reading and writing a surface reference. Any type of 1, 2, 4, 8 or 16 bytes goes as its bytes.
#ifndef NVCC_GUARD_TEXTURES_SURFACE_ACCESS_H
#define NVCC_GUARD_TEXTURES_SURFACE_ACCESS_H
#ifdef __GNUC__
#pragma GCC system_header
#endif
#include "fetch.h"

namespace __nvcc_guard {

template <size_t Size>
struct bytes;
#define __NVCC_GUARD_BYTES(Carrier) \
  template <>                       \
  struct bytes<sizeof(Carrier)> {   \
    typedef Carrier type;           \
  };
__NVCC_GUARD_BYTES(unsigned char)
__NVCC_GUARD_BYTES(unsigned short)
__NVCC_GUARD_BYTES(unsigned)
__NVCC_GUARD_BYTES(uint2)
__NVCC_GUARD_BYTES(uint4)

}  // namespace __nvcc_guard

#define __NVCC_GUARD_AT(shape, parameters)                                       \
  surface<void, cudaSurfaceType##shape> __surface, __NVCC_GUARD_LIST parameters, \
      cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap

#define __NVCC_GUARD_SURFACE_CALLS(shape, parameters, arguments)                                  \
  template <class Value>                                                                          \
  static __device__ __forceinline__ void surf##shape##read(Value* __datum,                        \
                                                           __NVCC_GUARD_AT(shape, parameters)) {  \
    typename __nvcc_guard::bytes<sizeof(Value)>::type __bytes;                                    \
    __NVCC_GUARD_HANDLER("__isurf" #shape "read", &__bytes, __surface,                            \
                         __NVCC_GUARD_LIST arguments, __mode);                                    \
    memcpy((void*)__datum, &__bytes, sizeof(Value));                                              \
  }                                                                                               \
  template <class Value>                                                                          \
  static __device__ __forceinline__ Value surf##shape##read(__NVCC_GUARD_AT(shape, parameters)) { \
    Value __datum;                                                                                \
    surf##shape##read(&__datum, __surface, __NVCC_GUARD_LIST arguments, __mode);                  \
    return __datum;                                                                               \
  }                                                                                               \
  template <class Value>                                                                          \
  static __device__ __forceinline__ void surf##shape##write(Value __datum,                        \
                                                            __NVCC_GUARD_AT(shape, parameters)) { \
    typename __nvcc_guard::bytes<sizeof(Value)>::type __bytes;                                    \
    memcpy(&__bytes, (const void*)&__datum, sizeof(Value));                                       \
    __NVCC_GUARD_HANDLER("__isurf" #shape "write_v2", &__bytes, __surface,                        \
                         __NVCC_GUARD_LIST arguments, __mode);                                    \
  }

__NVCC_GUARD_SURFACE_CALLS(1D, (int __x), (__x))
__NVCC_GUARD_SURFACE_CALLS(1DLayered, (int __x, int __layer), (__x, __layer))
__NVCC_GUARD_SURFACE_CALLS(2D, (int __x, int __y), (__x, __y))
__NVCC_GUARD_SURFACE_CALLS(2DLayered, (int __x, int __y, int __layer), (__x, __y, __layer))
__NVCC_GUARD_SURFACE_CALLS(3D, (int __x, int __y, int __z), (__x, __y, __z))
__NVCC_GUARD_SURFACE_CALLS(Cubemap, (int __x, int __y, int __face), (__x, __y, __face))
__NVCC_GUARD_SURFACE_CALLS(CubemapLayered, (int __x, int __y, int __face), (__x, __y, __face))

#endif
