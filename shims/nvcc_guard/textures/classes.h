// texture<> and surface<>, and the C++ forms of the calls.
#ifndef NVCC_GUARD_TEXTURES_CLASSES_H
#define NVCC_GUARD_TEXTURES_CLASSES_H
#ifdef __GNUC__
#pragma GCC system_header
#endif
#include "api.h"

#if !defined(__CUDACC__)
#define __NVCC_GUARD_TEXTURE_TYPE
#define __NVCC_GUARD_SURFACE_TYPE
#elif defined(__device_builtin_texture_type__) && defined(__device_builtin_surface_type__)
#define __NVCC_GUARD_TEXTURE_TYPE __device_builtin_texture_type__
#define __NVCC_GUARD_SURFACE_TYPE __device_builtin_surface_type__
#else
#error "this toolkit has no __device_builtin_texture_type__"
#endif

extern "C++" {

// A host file may have only the runtime's C header so far.
#ifndef __CUDACC__
template <class Element>
cudaChannelFormatDesc cudaCreateChannelDesc();
#endif

// The compiler reads the parameters by their positions. 1 is cudaTextureType1D.
template <class Element, int Type = 1, cudaTextureReadMode Mode = cudaReadModeElementType>
struct __NVCC_GUARD_TEXTURE_TYPE texture : textureReference {
  // The other members are left alone: the variable is static, and may be registered by now.
  texture(int __normalized = 0, cudaTextureFilterMode __filter = cudaFilterModePoint,
          cudaTextureAddressMode __address = cudaAddressModeClamp) {
    __set(__normalized, __filter, __address, cudaCreateChannelDesc<Element>());
  }

  texture(int __normalized, cudaTextureFilterMode __filter, cudaTextureAddressMode __address,
          cudaChannelFormatDesc __format) {
    __set(__normalized, __filter, __address, __format);
  }

 private:
  void __set(int __normalized, cudaTextureFilterMode __filter, cudaTextureAddressMode __address,
             cudaChannelFormatDesc __format) {
    normalized = __normalized;
    filterMode = __filter;
    addressMode[0] = addressMode[1] = addressMode[2] = __address;
    channelDesc = __format;
    sRGB = 0;
  }
};

template <class Element, int Type = 1>
struct __NVCC_GUARD_SURFACE_TYPE surface : surfaceReference {
  surface() { channelDesc = cudaCreateChannelDesc<Element>(); }
  surface(cudaChannelFormatDesc __format) { channelDesc = __format; }
};

#define __NVCC_GUARD_ON_TEXTURE                                \
  template <class Element, int Type, cudaTextureReadMode Mode> \
  static inline cudaError_t
#define __NVCC_GUARD_TEXTURE const texture<Element, Type, Mode>& __texture

__NVCC_GUARD_ON_TEXTURE cudaBindTexture(size_t* __offset, __NVCC_GUARD_TEXTURE,
                                        const void* __memory, const cudaChannelFormatDesc& __format,
                                        size_t __size = ~0U) {
  return cudaBindTexture(__offset, &__texture, __memory, &__format, __size);
}

__NVCC_GUARD_ON_TEXTURE cudaBindTexture(size_t* __offset, __NVCC_GUARD_TEXTURE,
                                        const void* __memory, size_t __size = ~0U) {
  return cudaBindTexture(__offset, &__texture, __memory, &__texture.channelDesc, __size);
}

__NVCC_GUARD_ON_TEXTURE cudaBindTexture2D(size_t* __offset, __NVCC_GUARD_TEXTURE,
                                          const void* __memory,
                                          const cudaChannelFormatDesc& __format, size_t __width,
                                          size_t __height, size_t __pitch) {
  return cudaBindTexture2D(__offset, &__texture, __memory, &__format, __width, __height, __pitch);
}

__NVCC_GUARD_ON_TEXTURE cudaBindTexture2D(size_t* __offset, __NVCC_GUARD_TEXTURE,
                                          const void* __memory, size_t __width, size_t __height,
                                          size_t __pitch) {
  return cudaBindTexture2D(__offset, __texture, __memory, __texture.channelDesc, __width, __height,
                           __pitch);
}

__NVCC_GUARD_ON_TEXTURE cudaBindTextureToArray(__NVCC_GUARD_TEXTURE, cudaArray_const_t __array,
                                               const cudaChannelFormatDesc& __format) {
  return cudaBindTextureToArray(&__texture, __array, &__format);
}

// An array has its format with it, and any valid one will do here.
__NVCC_GUARD_ON_TEXTURE cudaBindTextureToArray(__NVCC_GUARD_TEXTURE, cudaArray_const_t __array) {
  return cudaBindTextureToArray(__texture, __array, cudaCreateChannelDesc<float>());
}

__NVCC_GUARD_ON_TEXTURE cudaBindTextureToMipmappedArray(__NVCC_GUARD_TEXTURE,
                                                        cudaMipmappedArray_const_t __array,
                                                        const cudaChannelFormatDesc& __format) {
  return cudaBindTextureToMipmappedArray(&__texture, __array, &__format);
}

__NVCC_GUARD_ON_TEXTURE cudaBindTextureToMipmappedArray(__NVCC_GUARD_TEXTURE,
                                                        cudaMipmappedArray_const_t __array) {
  return cudaBindTextureToMipmappedArray(__texture, __array, cudaCreateChannelDesc<float>());
}

__NVCC_GUARD_ON_TEXTURE cudaUnbindTexture(__NVCC_GUARD_TEXTURE) {
  return cudaUnbindTexture(&__texture);
}

__NVCC_GUARD_ON_TEXTURE cudaGetTextureAlignmentOffset(size_t* __offset, __NVCC_GUARD_TEXTURE) {
  return cudaGetTextureAlignmentOffset(__offset, &__texture);
}

template <class Element, int Type>
static inline cudaError_t cudaBindSurfaceToArray(const surface<Element, Type>& __surface,
                                                 cudaArray_const_t __array,
                                                 const cudaChannelFormatDesc& __format) {
  return cudaBindSurfaceToArray(&__surface, __array, &__format);
}

template <class Element, int Type>
static inline cudaError_t cudaBindSurfaceToArray(const surface<Element, Type>& __surface,
                                                 cudaArray_const_t __array) {
  return cudaBindSurfaceToArray(__surface, __array, cudaCreateChannelDesc<float>());
}
}

#endif
