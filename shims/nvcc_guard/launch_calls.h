#ifdef __GNUC__
#pragma GCC system_header
#endif
// The three calls that launched a kernel up to CUDA 10.0.
#ifndef NVCC_GUARD_LAUNCH_CALLS_H
#define NVCC_GUARD_LAUNCH_CALLS_H
#include "prelude.h"

// Arguments could fill 4,096 bytes.
struct __nvcc_guard_launch {
  struct __nvcc_guard_launch* __outer;
  unsigned __grid[3], __block[3];
  size_t __shared_bytes;
  cudaStream_t __stream;
  char __bytes[4096];
  char __starts_argument[4096];
};

// Working out one launch's arguments may involve another launch.
__NVCC_GUARD_SHARED __NVCC_GUARD_THREAD struct __nvcc_guard_launch* __nvcc_guard_innermost_launch =
    0;

__NVCC_GUARD_LOCAL cudaError_t cudaConfigureCall(dim3 __grid, dim3 __block,
                                                 size_t __shared_bytes __NVCC_GUARD_DEFAULT(0),
                                                 cudaStream_t __stream __NVCC_GUARD_DEFAULT(0)) {
  struct __nvcc_guard_launch* __launch =
      (struct __nvcc_guard_launch*)__NVCC_GUARD_LIBC(calloc)(1, sizeof *__launch);
  if (!__launch) return cudaErrorMemoryAllocation;
  __NVCC_GUARD_LIBC(memcpy)(__launch->__grid, &__grid, sizeof __grid);
  __NVCC_GUARD_LIBC(memcpy)(__launch->__block, &__block, sizeof __block);
  __launch->__shared_bytes = __shared_bytes;
  __launch->__stream = __stream;
  __launch->__outer = __nvcc_guard_innermost_launch;
  __nvcc_guard_innermost_launch = __launch;
  return cudaSuccess;
}

__NVCC_GUARD_LOCAL cudaError_t cudaSetupArgument(const void* __datum, size_t __size,
                                                 size_t __offset) {
  struct __nvcc_guard_launch* __launch = __nvcc_guard_innermost_launch;
  if (!__launch) return cudaErrorMissingConfiguration;
  if (__offset >= sizeof __launch->__bytes || __size > sizeof __launch->__bytes - __offset) {
    return cudaErrorInvalidValue;
  }
  __NVCC_GUARD_LIBC(memcpy)(__launch->__bytes + __offset, __datum, __size);
  __launch->__starts_argument[__offset] = 1;
  return cudaSuccess;
}

__NVCC_GUARD_LOCAL cudaError_t cudaLaunch(const void* __kernel) {
  struct __nvcc_guard_launch* __launch = __nvcc_guard_innermost_launch;
  void* __arguments[sizeof __launch->__bytes] = {0};
  size_t __offset, __count = 0;
  dim3 __grid, __block;
  cudaError_t __status;
  if (!__launch) return cudaErrorMissingConfiguration;
  __nvcc_guard_innermost_launch = __launch->__outer;
  for (__offset = 0; __offset < sizeof __launch->__bytes; ++__offset) {
    if (__launch->__starts_argument[__offset])
      __arguments[__count++] = __launch->__bytes + __offset;
  }
  __NVCC_GUARD_LIBC(memcpy)((void*)&__grid, __launch->__grid, sizeof __grid);
  __NVCC_GUARD_LIBC(memcpy)((void*)&__block, __launch->__block, sizeof __block);
  __status = cudaLaunchKernel(__kernel, __grid, __block, __arguments, __launch->__shared_bytes,
                              __launch->__stream);
  __NVCC_GUARD_LIBC(free)(__launch);
  return __status;
}

#ifdef __cplusplus
extern "C++" {
template <class Value>
cudaError_t cudaSetupArgument(Value __datum, size_t __offset) {
  return cudaSetupArgument(static_cast<const void*>(&__datum), sizeof __datum, __offset);
}

template <class Kernel>
cudaError_t cudaLaunch(Kernel* __kernel) {
  return cudaLaunch((const void*)__kernel);
}
}
#endif

#endif
