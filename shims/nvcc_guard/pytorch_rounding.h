#pragma GCC system_header
// The two functions that left THC/THCDeviceUtils.cuh.
#pragma once
#include "prelude.h"

template <class T>
__NVCC_GUARD_ANYWHERE inline T THCCeilDiv(T dividend, T divisor) {
  return (dividend + divisor - 1) / divisor;
}

template <class T>
__NVCC_GUARD_ANYWHERE inline T THCRoundUp(T value, T step) {
  return (value + step - 1) / step * step;
}
