// Reading a texture reference. The compiler's handler takes one where it takes a texture object.
#ifndef NVCC_GUARD_TEXTURES_FETCH_H
#define NVCC_GUARD_TEXTURES_FETCH_H
#ifdef __GNUC__
#pragma GCC system_header
#endif
#include "classes.h"

namespace __nvcc_guard {

// What a fetch and a gather give. Only integers of 8 and 16 bits can be read normalised.
template <class Element, cudaTextureReadMode Mode>
struct texel {};

#define __NVCC_GUARD_TEXEL(Element, mode, Fetched, Gathered) \
  template <>                                                \
  struct texel<Element, mode> {                              \
    typedef Fetched fetched;                                 \
    typedef Gathered gathered;                               \
  };
#define __NVCC_GUARD_TEXELS(Scalar, vector, mode, ReadScalar, read) \
  __NVCC_GUARD_TEXEL(Scalar, mode, ReadScalar, read##4)             \
  __NVCC_GUARD_TEXEL(vector##1, mode, read##1, read##4)             \
  __NVCC_GUARD_TEXEL(vector##2, mode, read##2, read##4)             \
  __NVCC_GUARD_TEXEL(vector##4, mode, read##4, read##4)
#define __NVCC_GUARD_WIDE_TEXELS(Scalar, vector) \
  __NVCC_GUARD_TEXELS(Scalar, vector, cudaReadModeElementType, Scalar, vector)
#define __NVCC_GUARD_NARROW_TEXELS(Scalar, vector) \
  __NVCC_GUARD_WIDE_TEXELS(Scalar, vector)         \
  __NVCC_GUARD_TEXELS(Scalar, vector, cudaReadModeNormalizedFloat, float, float)

__NVCC_GUARD_TEXEL(char, cudaReadModeElementType, char, char4)
__NVCC_GUARD_TEXEL(char, cudaReadModeNormalizedFloat, float, float4)
__NVCC_GUARD_NARROW_TEXELS(signed char, char)
__NVCC_GUARD_NARROW_TEXELS(unsigned char, uchar)
__NVCC_GUARD_NARROW_TEXELS(short, short)
__NVCC_GUARD_NARROW_TEXELS(unsigned short, ushort)
__NVCC_GUARD_WIDE_TEXELS(int, int)
__NVCC_GUARD_WIDE_TEXELS(unsigned, uint)
__NVCC_GUARD_WIDE_TEXELS(float, float)

}  // namespace __nvcc_guard

#ifdef __CUDA_ARCH__
#define __NVCC_GUARD_HANDLER(...) __nv_tex_surf_handler(__VA_ARGS__)
#else
#define __NVCC_GUARD_HANDLER(...)
#endif
#define __NVCC_GUARD_LIST(...) __VA_ARGS__

#define __NVCC_GUARD_READ(result, name, handler, type, parameters, arguments)                 \
  template <class Element, cudaTextureReadMode Mode>                                          \
  static __device__ __forceinline__ typename __nvcc_guard::texel<Element, Mode>::result name( \
      texture<Element, type, Mode> __texture, __NVCC_GUARD_LIST parameters) {                 \
    typename __nvcc_guard::texel<Element, Mode>::result __datum;                              \
    __NVCC_GUARD_HANDLER(handler, &__datum, __texture, __NVCC_GUARD_LIST arguments);          \
    return __datum;                                                                           \
  }

// The plain fetch, one at a level of detail, and one by gradients. `pass` is & for vectors.
#define __NVCC_GUARD_FETCHES(shape, parameters, arguments, Gradient, pass, suffix)            \
  __NVCC_GUARD_READ(fetched, tex##shape, "__itex" #shape, cudaTextureType##shape, parameters, \
                    arguments)                                                                \
  __NVCC_GUARD_READ(fetched, tex##shape##Lod, "__itex" #shape "Lod", cudaTextureType##shape,  \
                    (__NVCC_GUARD_LIST parameters, float __level),                            \
                    (__NVCC_GUARD_LIST arguments, __level))                                   \
  __NVCC_GUARD_READ(fetched, tex##shape##Grad, "__itex" #shape "Grad" suffix,                 \
                    cudaTextureType##shape,                                                   \
                    (__NVCC_GUARD_LIST parameters, Gradient __dx, Gradient __dy),             \
                    (__NVCC_GUARD_LIST arguments, pass __dx, pass __dy))

__NVCC_GUARD_FETCHES(1D, (float __x), (__x), float, +, "")
__NVCC_GUARD_FETCHES(1DLayered, (float __x, int __layer), (__x, __layer), float, +, "")
__NVCC_GUARD_FETCHES(2D, (float __x, float __y), (__x, __y), float2, &, "_v2")
__NVCC_GUARD_FETCHES(2DLayered, (float __x, float __y, int __layer), (__x, __y, __layer), float2, &,
                     "_v2")
__NVCC_GUARD_FETCHES(3D, (float __x, float __y, float __z), (__x, __y, __z), float4, &, "_v2")
__NVCC_GUARD_FETCHES(Cubemap, (float __x, float __y, float __z), (__x, __y, __z), float4, &, "_v2")
__NVCC_GUARD_FETCHES(CubemapLayered, (float __x, float __y, float __z, int __layer),
                     (__x, __y, __z, __layer), float4, &, "_v2")
__NVCC_GUARD_READ(fetched, tex1Dfetch, "__itex1Dfetch", cudaTextureType1D, (int __x), (__x))
__NVCC_GUARD_READ(gathered, tex2Dgather, "__itex2Dgather", cudaTextureType2D,
                  (float __x, float __y, int __component = 0), (__x, __y, __component))

#endif
