#ifdef __GNUC__
#pragma GCC system_header
#endif
// Only the padded FFTW layout, number 1, is left. The names of the others stay undefined.
#ifndef NVCC_GUARD_FFT_LAYOUT_H
#define NVCC_GUARD_FFT_LAYOUT_H
#include "prelude.h"

__NVCC_GUARD_LOCAL cufftResult cufftSetCompatibilityMode(cufftHandle __plan, int __mode) {
  (void)__plan;
  return __mode == 1 ? CUFFT_SUCCESS : CUFFT_NOT_SUPPORTED;
}

#endif
