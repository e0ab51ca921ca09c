// Binding one reference in one context.
#ifndef NVCC_GUARD_TEXTURES_BINDING_H
#define NVCC_GUARD_TEXTURES_BINDING_H
#ifdef __GNUC__
#pragma GCC system_header
#endif
#include "driver.h"
#include "registry.h"

struct __nvcc_guard_binding {
  __nvcc_guard_binding* __next;
  // After cudaDeviceReset, a device's context has another id.
  unsigned long long __context;
  // Null if no kernel uses the reference.
  void* __handle;
  __nvcc_guard_action __kind;
  int __format;
  size_t __offset;
  bool __is_applied;
  textureReference __applied;
};

namespace __nvcc_guard {

// The values of CUarray_format, and the flags of cuTexRefSetFlags.
enum { kUnsigned8 = 1, kUnsigned32 = 3, kSigned8 = 8, kSigned32 = 10, kHalf = 16, kFloat = 32 };
enum { kAsInteger = 1, kNormalizedCoordinates = 2, kSrgb = 16, kNoTrilinearOptimization = 32 };
enum { kOverrideFormat = 1 };

static inline bool is_current(const __nvcc_guard_binding& __binding,
                              const textureReference& __texture) {
  return __binding.__kind == __nvcc_guard_unbind ||
         (__binding.__is_applied &&
          __NVCC_GUARD_LIBC(memcmp)(&__binding.__applied, &__texture,
                                    __builtin_offsetof(textureReference, __cudaReserved)) == 0);
}

static inline cudaError_t read_format(const cudaChannelFormatDesc* __format, plane& __result) {
  if (!__format) return cudaErrorInvalidChannelDescriptor;
  const int __bits = __format->x;
  const bool __two = __format->y == __bits && __format->z == 0 && __format->w == 0;
  const bool __four = __format->y == __bits && __format->z == __bits && __format->w == __bits;
  const bool __one = __format->y == 0 && __format->z == 0 && __format->w == 0;
  const int __step = __bits == 8 ? 0 : __bits == 16 ? 1 : __bits == 32 ? 2 : -1;
  __result.__channels = __one ? 1 : __two ? 2 : __four ? 4 : 0;
  __result.__format = 0;
  if (__format->f == cudaChannelFormatKindUnsigned) __result.__format = kUnsigned8 + __step;
  if (__format->f == cudaChannelFormatKindSigned) __result.__format = kSigned8 + __step;
  if (__format->f == cudaChannelFormatKindFloat) __result.__format = __step * kHalf;
  const bool __sound = __step >= 0 && __result.__channels != 0 && __result.__format != 0;
  return __sound ? cudaSuccess : cudaErrorInvalidChannelDescriptor;
}

static inline cudaError_t apply_settings(const __nvcc_guard_reference& __reference,
                                         __nvcc_guard_binding& __binding) {
  const textureReference __now = *static_cast<const textureReference*>(__reference.__variable);
  void* __handle = __binding.__handle;
  const bool __integers = __binding.__format <= kSigned32;
  const bool __as_integer = __integers && !__reference.__reads_normalized;
  // Fetches by index are never filtered.
  const bool __filters =
      __binding.__kind != __nvcc_guard_bind_linear && __now.filterMode == cudaFilterModeLinear;
  if (__as_integer && __filters) return cudaErrorInvalidFilterSetting;
  if (__reference.__reads_normalized &&
      (__binding.__format == kUnsigned32 || __binding.__format == kSigned32)) {
    return cudaErrorInvalidNormSetting;
  }
  if (__handle) {
    __NVCC_GUARD_TRY(cu.TexRefSetFlags(
        __handle, (__as_integer ? kAsInteger : 0) |
                      (__now.normalized ? kNormalizedCoordinates : 0) | (__now.sRGB ? kSrgb : 0) |
                      (__now.disableTrilinearOptimization ? kNoTrilinearOptimization : 0)));
    __NVCC_GUARD_TRY(cu.TexRefSetFilterMode(__handle, __filters));
    for (int __axis = 0; __axis < 3; ++__axis) {
      __NVCC_GUARD_TRY(cu.TexRefSetAddressMode(__handle, __axis, __now.addressMode[__axis]));
    }
    __NVCC_GUARD_TRY(cu.TexRefSetMaxAnisotropy(__handle, __now.maxAnisotropy));
    __NVCC_GUARD_TRY(cu.TexRefSetMipmapFilterMode(__handle, __now.mipmapFilterMode));
    __NVCC_GUARD_TRY(cu.TexRefSetMipmapLevelBias(__handle, __now.mipmapLevelBias));
    __NVCC_GUARD_TRY(cu.TexRefSetMipmapLevelClamp(__handle, __now.minMipmapLevelClamp,
                                                  __now.maxMipmapLevelClamp));
  }
  __binding.__applied = __now;
  __binding.__is_applied = true;
  return cudaSuccess;
}

static inline cudaError_t device_limit(cudaDeviceAttr __which, size_t& __limit) {
  int __device = 0, __datum = 0;
  __NVCC_GUARD_TRY(cudaGetDevice(&__device));
  __NVCC_GUARD_TRY(cudaDeviceGetAttribute(&__datum, __which, __device));
  __limit = __datum;
  return cudaSuccess;
}

// The default size stands for all that follows in the allocation.
static inline cudaError_t whole_size(const void* __memory, size_t __element, size_t& __size) {
  size_t __start = 0, __length = 0, __most = 0;
  __NVCC_GUARD_TRY(device_limit(cudaDevAttrMaxTexture1DLinearWidth, __most));
  __size = __most * __element;
  if (cu.MemGetAddressRange(&__start, &__length, __memory) == cudaSuccess) {
    const size_t __rest = __start + __length - (size_t)__memory;
    if (__rest < __size) __size = __rest;
  }
  return cudaSuccess;
}

static inline cudaError_t bind_memory(const __nvcc_guard_request& __request, plane __plane,
                                      __nvcc_guard_binding& __binding) {
  const size_t __element = __request.__format->x / 8 * __plane.__channels;
  // Every GPU's alignment divides this, and asking costs as much as binding.
  size_t __alignment = 512;
  if ((size_t)__request.__memory % __alignment != 0) {
    __NVCC_GUARD_TRY(device_limit(cudaDevAttrTextureAlignment, __alignment));
  }
  const size_t __offset = (size_t)__request.__memory % __alignment;
  if (__offset != 0 && !__request.__offset) return cudaErrorInvalidValue;
  if (__request.__offset) *__request.__offset = __offset;
  __binding.__offset = __offset;
  if (!__binding.__handle) return cudaSuccess;

  const char* __start = static_cast<const char*>(__request.__memory) - __offset;
  if (__request.__action == __nvcc_guard_bind_pitched) {
    __plane.__width = __request.__width + __offset / __element;
    __plane.__height = __request.__height;
    return cu.TexRefSetAddress2D(__binding.__handle, &__plane, __start, __request.__pitch);
  }
  size_t __size = __request.__width + __offset, __rest;
  if (__request.__width == ~0U) __NVCC_GUARD_TRY(whole_size(__start, __element, __size));
  __NVCC_GUARD_TRY(cu.TexRefSetFormat(__binding.__handle, __plane.__format, __plane.__channels));
  return cu.TexRefSetAddress(&__rest, __binding.__handle, __start, __size);
}

// Sets `plane` to the array's own format.
static inline cudaError_t bind_array(const __nvcc_guard_request& __request, plane& __plane,
                                     __nvcc_guard_binding& __binding) {
  const void* __array = __request.__memory;
  const void* __first_level = __array;
  const bool __mipmapped = __request.__action == __nvcc_guard_bind_mipmaps;
  volume __volume;
  if (!__array) return cudaErrorInvalidResourceHandle;
  if (__mipmapped) __NVCC_GUARD_TRY(cu.MipmappedArrayGetLevel(&__first_level, __array, 0));
  __NVCC_GUARD_TRY(cu.Array3DGetDescriptor(&__volume, __first_level));
  __plane.__format = __volume.__format;
  __binding.__offset = 0;
  if (!__binding.__handle) return cudaSuccess;
  if (__request.__action == __nvcc_guard_bind_surface) {
    return cu.SurfRefSetArray(__binding.__handle, __array, 0);
  }
  return (__mipmapped ? cu.TexRefSetMipmappedArray : cu.TexRefSetArray)(__binding.__handle, __array,
                                                                        kOverrideFormat);
}

static inline cudaError_t bind(const __nvcc_guard_reference& __reference,
                               const __nvcc_guard_request& __request,
                               __nvcc_guard_binding& __binding) {
  plane __plane;
  __NVCC_GUARD_TRY(read_format(__request.__format, __plane));
  const bool __to_memory = __request.__action <= __nvcc_guard_bind_pitched;
  __NVCC_GUARD_TRY(__to_memory ? bind_memory(__request, __plane, __binding)
                               : bind_array(__request, __plane, __binding));
  if (__binding.__kind != __request.__action || __binding.__format != __plane.__format) {
    __binding.__is_applied = false;
  }
  __binding.__kind = __request.__action;
  __binding.__format = __plane.__format;
  // Settings may still change, so it is the launch that fails for bad ones.
  if (!__reference.__is_surface &&
      !is_current(__binding, *static_cast<const textureReference*>(__reference.__variable))) {
    (void)apply_settings(__reference, __binding);
  }
  return cudaSuccess;
}

}  // namespace __nvcc_guard

#endif
