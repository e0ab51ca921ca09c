// A stand-in for the error checks and the choice of a GPU in the CUDA samples' header of this name.
#ifndef NVCC_GUARD_HELPER_CUDA_H
#define NVCC_GUARD_HELPER_CUDA_H
#ifdef __GNUC__
#pragma GCC system_header
#endif

#include <cuda_runtime.h>
#include <stdint.h>

#include "helper_string.h"

#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
#define DEVICE_RESET cudaDeviceReset();

// It takes the status of any CUDA library, in all of which 0 is success.
#define checkCudaErrors(call) check((call), #call, __FILE__, __LINE__)
#define getLastCudaError(what) check(cudaGetLastError(), what, __FILE__, __LINE__)
#define printLastCudaError(what) __nvcc_guard_report(cudaGetLastError(), what, __FILE__, __LINE__)

template <class Status>
inline const char* _cudaGetErrorEnum(Status) {
  return "a library's error";
}
inline const char* _cudaGetErrorEnum(cudaError_t status) { return cudaGetErrorName(status); }

template <class Status>
inline void __nvcc_guard_report(Status status, const char* what, const char* file, int line) {
  if (!status) return;
  fprintf(stderr, "%s:%d: CUDA error %d (%s): %s\n", file, line, static_cast<int>(status),
          _cudaGetErrorEnum(status), what);
}

template <class Status>
inline void check(Status status, const char* what, const char* file, int line) {
  __nvcc_guard_report(status, what, file, line);
  if (status) exit(EXIT_FAILURE);
}

inline int ftoi(float value) { return static_cast<int>(value < 0 ? value - 0.5 : value + 0.5); }

inline int _ConvertSMVer2Cores(int major, int minor) {
  if (major == 2) return minor == 0 ? 32 : 48;
  if (major == 3) return 192;
  return major == 7 || ((major == 6 || major == 8) && minor == 0) ? 64 : 128;
}

inline int __nvcc_guard_device_value(cudaDeviceAttr attribute, int device) {
  int value = 0;
  checkCudaErrors(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

inline int gpuGetMaxGflopsDeviceId() {
  int count = 0, fastest = 0;
  double best = 0;
  checkCudaErrors(cudaGetDeviceCount(&count));
  for (int device = 0; device < count; ++device) {
    if (__nvcc_guard_device_value(cudaDevAttrComputeMode, device) == cudaComputeModeProhibited)
      continue;
    const double speed =
        1.0 * __nvcc_guard_device_value(cudaDevAttrMultiProcessorCount, device) *
        __nvcc_guard_device_value(cudaDevAttrClockRate, device) *
        _ConvertSMVer2Cores(__nvcc_guard_device_value(cudaDevAttrComputeCapabilityMajor, device),
                            __nvcc_guard_device_value(cudaDevAttrComputeCapabilityMinor, device));
    if (speed <= best) continue;
    best = speed;
    fastest = device;
  }
  return fastest;
}

// Negative if there is no such device.
inline int gpuDeviceInit(int device) {
  int count = 0;
  checkCudaErrors(cudaGetDeviceCount(&count));
  if (device >= count) return -device;
  checkCudaErrors(cudaSetDevice(MAX(device, 0)));
  return MAX(device, 0);
}

inline int findCudaDevice(int count, const char** words) {
  const int device = checkCmdLineFlag(count, words, "device")
                         ? getCmdLineArgumentInt(count, words, "device=")
                         : gpuGetMaxGflopsDeviceId();
  checkCudaErrors(cudaSetDevice(device));
  return device;
}

inline bool checkCudaCapabilities(int major, int minor) {
  int device = 0;
  checkCudaErrors(cudaGetDevice(&device));
  const int has = __nvcc_guard_device_value(cudaDevAttrComputeCapabilityMajor, device);
  return has > major || (has == major && __nvcc_guard_device_value(
                                             cudaDevAttrComputeCapabilityMinor, device) >= minor);
}

#endif
