#pragma GCC system_header
// THC's BLAS calls, on PyTorch's own handle and stream. Matrices are in column-major order.
#pragma once

#include "state.h"

namespace __nvcc_guard_torch {

inline int narrow(int64_t value) {
  if (value > INT_MAX || value < INT_MIN) THError("cuBLAS takes no size above %d", INT_MAX);
  return static_cast<int>(value);
}

inline cublasOperation_t operation(char letter) {
  if (letter == 'n' || letter == 'N') return CUBLAS_OP_N;
  if (letter == 't' || letter == 'T') return CUBLAS_OP_T;
  if (letter == 'c' || letter == 'C') return CUBLAS_OP_C;
  THError("trans must be n, t or c");
}

// THC took any leading dimension for a matrix of one column, and cuBLAS does not. The sizes are
// those after the operation.
inline int leading(int64_t given, int64_t rows, int64_t columns, char letter = 'n') {
  if (operation(letter) != CUBLAS_OP_N) std::swap(rows, columns);
  return narrow(columns > 1 ? given : (rows > 1 ? rows : 1));
}

// The same holds for the step of a vector of one element.
inline int step(int64_t given, int64_t size) { return size == 1 ? 1 : narrow(given); }

}  // namespace __nvcc_guard_torch

#define __NVCC_GUARD_CALL(function, ...) \
  using namespace ::__nvcc_guard_torch;  \
  ::__nvcc_guard_torch::check_library(   \
      "cublas", function(THCState_getCurrentBlasHandle(state), __VA_ARGS__), __FILE__, __LINE__)
#define __NVCC_GUARD_PRODUCT \
  THCState *state, char transa, char transb, int64_t m, int64_t n, int64_t k
#define __NVCC_GUARD_SHAPE operation(transa), operation(transb), narrow(m), narrow(n), narrow(k)
#define __NVCC_GUARD_LDA leading(lda, m, k, transa)
#define __NVCC_GUARD_LDB leading(ldb, k, n, transb)
#define __NVCC_GUARD_LDC leading(ldc, m, n)

#define __NVCC_GUARD_BLAS(X, T)                                                                    \
  inline T THCudaBlas_##X##dot(THCState* state, int64_t n, const T* x, int64_t incx, const T* y,   \
                               int64_t incy) {                                                     \
    T sum = 0;                                                                                     \
    __NVCC_GUARD_CALL(cublas##X##dot, narrow(n), x, step(incx, n), y, step(incy, n), &sum);        \
    return sum;                                                                                    \
  }                                                                                                \
  inline void THCudaBlas_##X##gemv(THCState* state, char trans, int64_t m, int64_t n, T alpha,     \
                                   const T* a, int64_t lda, const T* x, int64_t incx, T beta,      \
                                   T* y, int64_t incy) {                                           \
    __NVCC_GUARD_CALL(cublas##X##gemv, operation(trans), narrow(m), narrow(n), &alpha, a,          \
                      leading(lda, m, n), x, narrow(incx), &beta, y, narrow(incy));                \
  }                                                                                                \
  inline void THCudaBlas_##X##ger(THCState* state, int64_t m, int64_t n, T alpha, const T* x,      \
                                  int64_t incx, const T* y, int64_t incy, T* a, int64_t lda) {     \
    __NVCC_GUARD_CALL(cublas##X##ger, narrow(m), narrow(n), &alpha, x, narrow(incx), y,            \
                      narrow(incy), a, leading(lda, m, n));                                        \
  }                                                                                                \
  inline void THCudaBlas_##X##gemm(__NVCC_GUARD_PRODUCT, T alpha, const T* a, int64_t lda,         \
                                   const T* b, int64_t ldb, T beta, T* c, int64_t ldc) {           \
    __NVCC_GUARD_CALL(cublas##X##gemm, __NVCC_GUARD_SHAPE, &alpha, a, __NVCC_GUARD_LDA, b,         \
                      __NVCC_GUARD_LDB, &beta, c, __NVCC_GUARD_LDC);                               \
  }                                                                                                \
  inline void THCudaBlas_##X##gemmBatched(__NVCC_GUARD_PRODUCT, T alpha, const T* a[],             \
                                          int64_t lda, const T* b[], int64_t ldb, T beta, T* c[],  \
                                          int64_t ldc, int64_t count) {                            \
    __NVCC_GUARD_CALL(cublas##X##gemmBatched, __NVCC_GUARD_SHAPE, &alpha, a, __NVCC_GUARD_LDA, b,  \
                      __NVCC_GUARD_LDB, &beta, c, __NVCC_GUARD_LDC, narrow(count));                \
  }                                                                                                \
  inline void THCudaBlas_##X##gemmStridedBatched(                                                  \
      __NVCC_GUARD_PRODUCT, T alpha, const T* a, int64_t lda, int64_t stride_a, const T* b,        \
      int64_t ldb, int64_t stride_b, T beta, T* c, int64_t ldc, int64_t stride_c, int64_t count) { \
    __NVCC_GUARD_CALL(cublas##X##gemmStridedBatched, __NVCC_GUARD_SHAPE, &alpha, a,                \
                      __NVCC_GUARD_LDA, stride_a, b, __NVCC_GUARD_LDB, stride_b, &beta, c,         \
                      __NVCC_GUARD_LDC, stride_c, narrow(count));                                  \
  }
__NVCC_GUARD_BLAS(S, float)
__NVCC_GUARD_BLAS(D, double)

// Halves are summed as floats, as THC had it.
inline void THCudaBlas_HgemmStridedBatched(__NVCC_GUARD_PRODUCT, THHalf alpha, const THHalf* a,
                                           int64_t lda, int64_t stride_a, const THHalf* b,
                                           int64_t ldb, int64_t stride_b, THHalf beta, THHalf* c,
                                           int64_t ldc, int64_t stride_c, int64_t count) {
  const float wide_alpha = alpha;
  const float wide_beta = beta;
  __NVCC_GUARD_CALL(cublasGemmStridedBatchedEx, __NVCC_GUARD_SHAPE, &wide_alpha, a, CUDA_R_16F,
                    __NVCC_GUARD_LDA, stride_a, b, CUDA_R_16F, __NVCC_GUARD_LDB, stride_b,
                    &wide_beta, c, CUDA_R_16F, __NVCC_GUARD_LDC, stride_c, narrow(count),
                    CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

inline void THCudaBlas_Hgemm(__NVCC_GUARD_PRODUCT, THHalf alpha, const THHalf* a, int64_t lda,
                             const THHalf* b, int64_t ldb, THHalf beta, THHalf* c, int64_t ldc) {
  THCudaBlas_HgemmStridedBatched(state, transa, transb, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta,
                                 c, ldc, 0, 1);
}

#undef __NVCC_GUARD_BLAS
#undef __NVCC_GUARD_LDC
#undef __NVCC_GUARD_LDB
#undef __NVCC_GUARD_LDA
#undef __NVCC_GUARD_SHAPE
#undef __NVCC_GUARD_PRODUCT
#undef __NVCC_GUARD_CALL
