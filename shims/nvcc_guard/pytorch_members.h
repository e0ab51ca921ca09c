#pragma GCC system_header
// What the members of db/pytorch_members.table call. They are written into PyTorch's classes, so
// these two names must come before its headers.
#pragma once

struct THCState;
struct __nvcc_guard_old_torch;

#include <ATen/ATen.h>
// A build for the CPU alone has neither of these.
#if __has_include(<cuda_runtime_api.h>) && __has_include(<c10/cuda/impl/cuda_cmake_macros.h>)
#include <ATen/cuda/CUDAContext.h>
#define __NVCC_GUARD_TORCH_HAS_CUDA
#endif

struct __nvcc_guard_old_torch {
  using Sizes = at::IntArrayRef;
  using Options = at::TensorOptions;

  static at::Tensor empty(Sizes sizes, Options options) { return at::empty(sizes, options); }
  static at::Tensor zeros(Sizes sizes, Options options) { return at::zeros(sizes, options); }
  static at::Tensor ones(Sizes sizes, Options options) { return at::ones(sizes, options); }
  static at::Tensor from_blob(void* data, Sizes sizes, Options options) {
    return at::from_blob(data, sizes, options);
  }

  static uint8_t toCByte(const at::Tensor& one) { return one.item().toByte(); }
  static int8_t toCChar(const at::Tensor& one) { return one.item().toChar(); }
  static int16_t toCShort(const at::Tensor& one) { return one.item().toShort(); }
  static int toCInt(const at::Tensor& one) { return one.item().toInt(); }
  static int64_t toCLong(const at::Tensor& one) { return one.item().toLong(); }
  static float toCFloat(const at::Tensor& one) { return one.item().toFloat(); }
  static double toCDouble(const at::Tensor& one) { return one.item().toDouble(); }

#ifdef __NVCC_GUARD_TORCH_HAS_CUDA
  static cudaStream_t stream(int device) { return at::cuda::getCurrentCUDAStream(device); }
  static cudaDeviceProp* properties(int device) {
    return device < 0 ? at::cuda::getCurrentDeviceProperties()
                      : at::cuda::getDeviceProperties(device);
  }
#endif
};
