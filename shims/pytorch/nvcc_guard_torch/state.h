#pragma GCC system_header
// THC's checks, streams and allocator. PyTorch keeps the state itself today, so a THCState is never
// read, and may be null.
#pragma once

#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <cuda.h>
#include <cuda_runtime.h>

#include "errors.h"

typedef struct THCState THCState;

namespace __nvcc_guard_torch {

// lazyInitDevice came with PyTorch 2.6, and the older call warns from then on.
template <class Context>
auto start(Context& context, int) -> decltype(context.lazyInitDevice(at::kCUDA)) {
  context.lazyInitDevice(at::kCUDA);
}
template <class Context>
void start(Context& context, long) {
  context.lazyInitCUDA();
}
// An extension may be the first to use the GPU.
inline void start() { start(at::globalContext(), 0); }

inline void check(cudaError_t status, const char* file, int line) {
  if (status != cudaSuccess)
    fail(file, line, "", "cuda runtime error (%d) : %s", int(status), cudaGetErrorString(status));
}
inline void warn(cudaError_t status, const char* file, int line) {
  if (status != cudaSuccess)
    fprintf(stderr, "cuda runtime error at %s:%d : %s\n", file, line, cudaGetErrorString(status));
}
inline void check_library(const char* name, int status, const char* file, int line) {
  if (status != 0) fail(file, line, name, " runtime error : status %d", status);
}

}  // namespace __nvcc_guard_torch

#ifndef THCudaCheck
#define THCudaCheck(...) ::__nvcc_guard_torch::check(__VA_ARGS__, __FILE__, __LINE__)
#endif
#ifndef THCudaCheckWarn
#define THCudaCheckWarn(...) ::__nvcc_guard_torch::warn(__VA_ARGS__, __FILE__, __LINE__)
#endif
#ifndef THCublasCheck
#define THCublasCheck(...) \
  ::__nvcc_guard_torch::check_library("cublas", __VA_ARGS__, __FILE__, __LINE__)
#endif
#ifndef THCusparseCheck
#define THCusparseCheck(...) \
  ::__nvcc_guard_torch::check_library("cusparse", __VA_ARGS__, __FILE__, __LINE__)
#endif
#ifndef THCAssertSameGPU
#define THCAssertSameGPU(same) ((same) ? (void)0 : THError("the arguments are on different GPUs"))
#endif

inline cudaStream_t THCState_getCurrentStream(THCState*) {
  return at::cuda::getCurrentCUDAStream();
}
inline cudaStream_t THCState_getCurrentStreamOnDevice(THCState*, int device) {
  return at::cuda::getCurrentCUDAStream(device);
}
inline cudaDeviceProp* THCState_getCurrentDeviceProperties(THCState*) {
  return at::cuda::getCurrentDeviceProperties();
}
inline cublasHandle_t THCState_getCurrentBlasHandle(THCState*) {
  __nvcc_guard_torch::start();
  return at::cuda::getCurrentCUDABlasHandle();
}
inline cusparseHandle_t THCState_getCurrentSparseHandle(THCState*) {
  __nvcc_guard_torch::start();
  return at::cuda::getCurrentCUDASparseHandle();
}
inline int THCState_getNumDevices(THCState*) { return c10::cuda::device_count(); }

inline void* THCudaMalloc(THCState*, size_t size) {
  __nvcc_guard_torch::start();
  return c10::cuda::CUDACachingAllocator::raw_alloc(size);
}
inline void THCudaFree(THCState*, void* memory) {
  c10::cuda::CUDACachingAllocator::raw_delete(memory);
}
// The form of PyTorch 0.4.
inline cudaError_t THCudaMalloc(THCState* state, void** memory, size_t size) {
  *memory = THCudaMalloc(state, size);
  return cudaSuccess;
}

// Gives Thrust its scratch memory from PyTorch's pool.
struct THCThrustAllocator {
  typedef char value_type;
  THCThrustAllocator(THCState*) {}
  char* allocate(ptrdiff_t size) { return static_cast<char*>(THCudaMalloc(nullptr, size)); }
  void deallocate(char* memory, size_t) { THCudaFree(nullptr, memory); }
};
