#pragma GCC system_header
// TH's BLAS calls, as operations on tensors that lie over the caller's column-major arrays.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/ops/from_blob.h>

#include "errors.h"

namespace __nvcc_guard_torch {

template <class T>
at::Tensor vector(const T* data, int64_t size, int64_t step) {
  return at::from_blob(const_cast<T*>(data), {size}, {size > 1 ? step : 1},
                       c10::CppTypeToScalarType<T>::value);
}

// The sizes are those after the operation. One column has no use for a leading dimension.
template <class T>
at::Tensor matrix(const T* data, int64_t rows, int64_t columns, int64_t leading, char trans = 'n') {
  if (trans != 'n' && trans != 'N') return matrix(data, columns, rows, leading).t();
  return at::from_blob(const_cast<T*>(data), {rows, columns}, {1, columns > 1 ? leading : rows},
                       c10::CppTypeToScalarType<T>::value);
}

}  // namespace __nvcc_guard_torch

#define __NVCC_GUARD_X ::__nvcc_guard_torch::vector(x, n, incx)
#define __NVCC_GUARD_Y ::__nvcc_guard_torch::vector(y, n, incy)
#define __NVCC_GUARD_BLAS(X, T)                                                                    \
  inline void TH##X##Blas_swap(int64_t n, T* x, int64_t incx, T* y, int64_t incy) {                \
    for (int64_t i = 0; i < n; ++i) std::swap(x[i * incx], y[i * incy]);                           \
  }                                                                                                \
  inline void TH##X##Blas_scal(int64_t n, T a, T* x, int64_t incx) {                               \
    for (int64_t i = 0; i < n; ++i) x[i * incx] = a == 0 ? 0 : a * x[i * incx];                    \
  }                                                                                                \
  inline void TH##X##Blas_copy(int64_t n, const T* x, int64_t incx, T* y, int64_t incy) {          \
    for (int64_t i = 0; i < n; ++i) y[i * incy] = x[i * incx];                                     \
  }                                                                                                \
  inline void TH##X##Blas_axpy(int64_t n, T a, const T* x, int64_t incx, T* y, int64_t incy) {     \
    for (int64_t i = 0; i < n; ++i) y[i * incy] += a * x[i * incx];                                \
  }                                                                                                \
  inline T TH##X##Blas_dot(int64_t n, const T* x, int64_t incx, const T* y, int64_t incy) {        \
    return __NVCC_GUARD_X.dot(__NVCC_GUARD_Y).item<T>();                                           \
  }                                                                                                \
  inline void TH##X##Blas_gemv(char trans, int64_t m, int64_t n, T alpha, const T* a, int64_t lda, \
                               const T* x, int64_t incx, T beta, T* y, int64_t incy) {             \
    if (trans != 'n' && trans != 'N') std::swap(m, n);                                             \
    ::__nvcc_guard_torch::vector(y, m, incy)                                                       \
        .addmv_(::__nvcc_guard_torch::matrix(a, m, n, lda, trans), __NVCC_GUARD_X, beta, alpha);   \
  }                                                                                                \
  inline void TH##X##Blas_ger(int64_t m, int64_t n, T alpha, const T* x, int64_t incx, const T* y, \
                              int64_t incy, T* a, int64_t lda) {                                   \
    ::__nvcc_guard_torch::matrix(a, m, n, lda)                                                     \
        .addr_(::__nvcc_guard_torch::vector(x, m, incx), __NVCC_GUARD_Y, 1, alpha);                \
  }                                                                                                \
  inline void TH##X##Blas_gemm(char transa, char transb, int64_t m, int64_t n, int64_t k, T alpha, \
                               const T* a, int64_t lda, const T* b, int64_t ldb, T beta, T* c,     \
                               int64_t ldc) {                                                      \
    ::__nvcc_guard_torch::matrix(c, m, n, ldc)                                                     \
        .addmm_(::__nvcc_guard_torch::matrix(a, m, k, lda, transa),                                \
                ::__nvcc_guard_torch::matrix(b, k, n, ldb, transb), beta, alpha);                  \
  }
__NVCC_GUARD_BLAS(Float, float)
__NVCC_GUARD_BLAS(Double, double)
#undef __NVCC_GUARD_BLAS
#undef __NVCC_GUARD_Y
#undef __NVCC_GUARD_X
