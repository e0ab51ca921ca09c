#ifdef __GNUC__
#pragma GCC system_header
#endif
// From 9.0 on no kernel can wait for its children, and a GPU refuses to reserve room for that.
// Code that waits does not compile, so the room is not missed.
#ifndef NVCC_GUARD_SYNC_DEPTH_H
#define NVCC_GUARD_SYNC_DEPTH_H
#include "prelude.h"

__NVCC_GUARD_LOCAL cudaError_t __nvcc_guard_cudaDeviceSetLimit(enum cudaLimit __limit,
                                                               size_t __datum) {
  const int __was_clear = cudaPeekAtLastError() == cudaSuccess;
  const cudaError_t __status = cudaDeviceSetLimit(__limit, __datum);
  if (__limit != cudaLimitDevRuntimeSyncDepth || __status != cudaErrorUnsupportedLimit)
    return __status;
  if (__was_clear) (void)cudaGetLastError();
  return cudaSuccess;
}

#endif
