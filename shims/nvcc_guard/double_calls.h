#ifdef __GNUC__
#pragma GCC system_header
#endif
// These converted a double for GPUs that had none, and did nothing on any other.
#ifndef NVCC_GUARD_DOUBLE_CALLS_H
#define NVCC_GUARD_DOUBLE_CALLS_H
#include "prelude.h"

__NVCC_GUARD_LOCAL cudaError_t cudaSetDoubleForDevice(double* __datum) {
  return __datum ? cudaSuccess : cudaErrorInvalidValue;
}

__NVCC_GUARD_LOCAL cudaError_t cudaSetDoubleForHost(double* __datum) {
  return cudaSetDoubleForDevice(__datum);
}

#endif
