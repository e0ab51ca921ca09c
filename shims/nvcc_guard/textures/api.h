#ifdef __GNUC__
#pragma GCC system_header
#endif
// The C forms of the calls.
#ifndef NVCC_GUARD_TEXTURES_API_H
#define NVCC_GUARD_TEXTURES_API_H
#include "registry.h"

__NVCC_GUARD_LOCAL cudaError_t cudaBindTexture(size_t* __offset,
                                               const struct textureReference* __texture,
                                               const void* __memory,
                                               const struct cudaChannelFormatDesc* __format,
                                               size_t __size __NVCC_GUARD_DEFAULT(~0U)) {
  return __nvcc_guard_ask(__texture, __nvcc_guard_bind_linear, __memory, __format, __offset, __size,
                          0, 0);
}

__NVCC_GUARD_LOCAL cudaError_t cudaBindTexture2D(size_t* __offset,
                                                 const struct textureReference* __texture,
                                                 const void* __memory,
                                                 const struct cudaChannelFormatDesc* __format,
                                                 size_t __width, size_t __height, size_t __pitch) {
  return __nvcc_guard_ask(__texture, __nvcc_guard_bind_pitched, __memory, __format, __offset,
                          __width, __height, __pitch);
}

__NVCC_GUARD_LOCAL cudaError_t
cudaBindTextureToArray(const struct textureReference* __texture, cudaArray_const_t __array,
                       const struct cudaChannelFormatDesc* __format) {
  return __nvcc_guard_ask(__texture, __nvcc_guard_bind_array, __array, __format, 0, 0, 0, 0);
}

__NVCC_GUARD_LOCAL cudaError_t cudaBindTextureToMipmappedArray(
    const struct textureReference* __texture, cudaMipmappedArray_const_t __array,
    const struct cudaChannelFormatDesc* __format) {
  return __nvcc_guard_ask(__texture, __nvcc_guard_bind_mipmaps, __array, __format, 0, 0, 0, 0);
}

__NVCC_GUARD_LOCAL cudaError_t
cudaBindSurfaceToArray(const struct surfaceReference* __surface, cudaArray_const_t __array,
                       const struct cudaChannelFormatDesc* __format) {
  return __nvcc_guard_ask(__surface, __nvcc_guard_bind_surface, __array, __format, 0, 0, 0, 0);
}

__NVCC_GUARD_LOCAL cudaError_t cudaUnbindTexture(const struct textureReference* __texture) {
  return __nvcc_guard_ask(__texture, __nvcc_guard_unbind, 0, 0, 0, 0, 0, 0);
}

__NVCC_GUARD_LOCAL cudaError_t
cudaGetTextureAlignmentOffset(size_t* __offset, const struct textureReference* __texture) {
  return __nvcc_guard_ask(__texture, __nvcc_guard_get_offset, 0, 0, __offset, 0, 0, 0);
}

__NVCC_GUARD_LOCAL cudaError_t cudaGetTextureReference(const struct textureReference** __texture,
                                                       const void* __symbol) {
  const void* __found = 0;
  const cudaError_t __status = __nvcc_guard_look_up(__texture ? &__found : 0, __symbol, 0);
  if (__found) *__texture = (const struct textureReference*)__found;
  return __status;
}

__NVCC_GUARD_LOCAL cudaError_t cudaGetSurfaceReference(const struct surfaceReference** __surface,
                                                       const void* __symbol) {
  const void* __found = 0;
  const cudaError_t __status = __nvcc_guard_look_up(__surface ? &__found : 0, __symbol, 1);
  if (__found) *__surface = (const struct surfaceReference*)__found;
  return __status;
}

// The program's own calls of these two become calls of the following, and its launches through the
// runtime's functions are preceded by __nvcc_guard_may_launch.
__NVCC_GUARD_LOCAL __NVCC_GUARD_ANYWHERE cudaError_t __nvcc_guard_cudaPeekAtLastError(void) {
#ifndef __CUDA_ARCH__
  if (__nvcc_guard_last_error != cudaSuccess) return __nvcc_guard_last_error;
#endif
  return cudaPeekAtLastError();
}

__NVCC_GUARD_LOCAL __NVCC_GUARD_ANYWHERE cudaError_t __nvcc_guard_cudaGetLastError(void) {
  const cudaError_t __status = __nvcc_guard_cudaPeekAtLastError();
#ifndef __CUDA_ARCH__
  __nvcc_guard_last_error = cudaSuccess;
#endif
  (void)cudaGetLastError();
  return __status;
}

__NVCC_GUARD_LOCAL int __nvcc_guard_may_launch(void) {
  return __nvcc_guard_before_launch() == cudaSuccess;
}

#endif
