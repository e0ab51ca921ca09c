#ifdef __GNUC__
#pragma GCC system_header
#endif
// The fields that CUDA 13 took out of cudaDeviceProp.
//
// They live in the struct's reserved words, and are filled when first read. So the struct may come
// from a file or a library that was built without us.
#ifndef NVCC_GUARD_DEVICE_FIELDS_H
#define NVCC_GUARD_DEVICE_FIELDS_H
#include "prelude.h"

__NVCC_GUARD_DECLARE_WRITE;

struct __NVCC_GUARD_MAY_ALIAS __nvcc_guard_old_properties {
  int clockRate;
  int computeMode;
  int cooperativeMultiDeviceLaunch;
  int deviceOverlap;
  int kernelExecTimeoutEnabled;
  int maxTexture1DLinear;
  int memoryClockRate;
  int singleToDoublePrecisionPerfRatio;
  // Says which device the others are for.
  unsigned __seal;
};

// Leaves the thread's last error as it was, unless that is lost already.
__NVCC_GUARD_LOCAL int __nvcc_guard_attribute(int __attribute_number, int __device) {
  const int __was_clear = cudaPeekAtLastError() == cudaSuccess;
  int __datum = 0;
  if (cudaDeviceGetAttribute(&__datum, (enum cudaDeviceAttr)__attribute_number, __device) !=
          cudaSuccess &&
      __was_clear) {
    (void)cudaGetLastError();
  }
  return __datum;
}

__NVCC_GUARD_LOCAL int __nvcc_guard_device_of(const struct cudaDeviceProp* __properties) {
  int __device = 0;
  (void)cudaGetDeviceCount(&__device);
  while (--__device >= 0) {
    if (__nvcc_guard_attribute(cudaDevAttrPciDomainId, __device) == __properties->pciDomainID &&
        __nvcc_guard_attribute(cudaDevAttrPciBusId, __device) == __properties->pciBusID &&
        __nvcc_guard_attribute(cudaDevAttrPciDeviceId, __device) == __properties->pciDeviceID) {
      break;
    }
  }
  return __device;
}

__NVCC_GUARD_LOCAL struct __nvcc_guard_old_properties* __nvcc_guard_cudaDeviceProp_at(
    const struct cudaDeviceProp* __properties) {
  const __NVCC_GUARD_SIZE __end = sizeof __properties->reserved;
  struct __nvcc_guard_old_properties* __old =
      (struct __nvcc_guard_old_properties*)(void*)((char*)__properties->reserved + __end -
                                                   sizeof *__old);
  const unsigned __seal = 0x6e766367U ^ (unsigned)__properties->pciDomainID << 16 ^
                          (unsigned)__properties->pciBusID << 8 ^
                          (unsigned)__properties->pciDeviceID;
  int __device;
  // One that the program fills by itself, as for cudaChooseDevice, is no device's.
  if (__properties->name[0] == 0 || __NVCC_GUARD_ACQUIRE(&__old->__seal) == __seal) {
    return __old;
  }
  __device = __nvcc_guard_device_of(__properties);
  if (__device < 0) {
    __NVCC_GUARD_COMPLAIN("a removed field is read from the properties of no GPU in this machine");
    return __old;
  }
  __old->clockRate = __nvcc_guard_attribute(cudaDevAttrClockRate, __device);
  __old->computeMode = __nvcc_guard_attribute(cudaDevAttrComputeMode, __device);
  // The attribute has lost its name too.
  __old->cooperativeMultiDeviceLaunch = __nvcc_guard_attribute(96, __device);
  __old->deviceOverlap = __nvcc_guard_attribute(cudaDevAttrGpuOverlap, __device);
  __old->kernelExecTimeoutEnabled = __nvcc_guard_attribute(cudaDevAttrKernelExecTimeout, __device);
  __old->maxTexture1DLinear = __nvcc_guard_attribute(cudaDevAttrMaxTexture1DLinearWidth, __device);
  __old->memoryClockRate = __nvcc_guard_attribute(cudaDevAttrMemoryClockRate, __device);
  __old->singleToDoublePrecisionPerfRatio =
      __nvcc_guard_attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio, __device);
  __NVCC_GUARD_RELEASE(&__old->__seal, __seal);
  return __old;
}

#ifdef __cplusplus
extern "C++" {
__NVCC_GUARD_PASS_THROUGH(__nvcc_guard_cudaDeviceProp)
#define __NVCC_GUARD_OLD_PROPERTIES(Result, Reference)                   \
  __NVCC_GUARD_LOCAL Result __nvcc_guard_cudaDeviceProp(Reference __p) { \
    return *__nvcc_guard_cudaDeviceProp_at(&__p);                        \
  }
__NVCC_GUARD_OLD_PROPERTIES(__nvcc_guard_old_properties&, cudaDeviceProp&)
__NVCC_GUARD_OLD_PROPERTIES(__nvcc_guard_old_properties&, const cudaDeviceProp&)
#if __cplusplus >= 201103L || defined(_MSC_VER)
// A copy, so that a reference to a temporary's field keeps it alive.
__NVCC_GUARD_OLD_PROPERTIES(__nvcc_guard_old_properties, cudaDeviceProp&&)
__NVCC_GUARD_OLD_PROPERTIES(__nvcc_guard_old_properties, const cudaDeviceProp&&)
#endif
}
#endif

#endif
