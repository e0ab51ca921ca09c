#ifdef __GNUC__
#pragma GCC system_header
#endif
// csrmv, csrmm, gthr and sctr, which CUDA 11 removed, on top of the generic API.
#ifndef NVCC_GUARD_CUSPARSE_CSR_H
#define NVCC_GUARD_CUSPARSE_CSR_H
#include "prelude.h"

__NVCC_GUARD_DECLARE_WRITE;

// C = alpha op(A) op(B) + beta C, where B and C are vectors if `vectors` is set.
struct __nvcc_guard_product {
  cusparseHandle_t __handle;
  cudaDataType __type;
  cusparseOperation_t __on_a, __on_b;
  int __vectors, __rows, __columns, __width, __nonzeros, __b_stride, __c_stride;
  const void *__alpha, *__beta, *__values, *__b;
  const int *__row_starts, *__column_indices;
  void* __c;
};

// The room comes and goes in the handle's stream, so that the call stays asynchronous.
__NVCC_GUARD_LOCAL cusparseStatus_t __nvcc_guard_take_room(cusparseHandle_t __handle, size_t __size,
                                                           void** __room, cudaStream_t* __stream) {
  const cusparseStatus_t __status = cusparseGetStream(__handle, __stream);
  if (__status || __size == 0 || cudaMallocAsync(__room, __size, *__stream) == cudaSuccess) {
    return __status;
  }
  return CUSPARSE_STATUS_ALLOC_FAILED;
}

__NVCC_GUARD_LOCAL cusparseStatus_t
__nvcc_guard_times_vector(const struct __nvcc_guard_product* __p, cusparseSpMatDescr_t __a,
                          int __inner, int __outer, void** __room, cudaStream_t* __stream) {
  cusparseDnVecDescr_t __x = 0, __y = 0;
  size_t __size = 0;
  cusparseStatus_t __status = cusparseCreateDnVec(&__x, __inner, (void*)__p->__b, __p->__type);
  if (!__status) __status = cusparseCreateDnVec(&__y, __outer, __p->__c, __p->__type);
  if (!__status) {
    __status =
        cusparseSpMV_bufferSize(__p->__handle, __p->__on_a, __p->__alpha, __a, __x, __p->__beta,
                                __y, __p->__type, CUSPARSE_SPMV_ALG_DEFAULT, &__size);
  }
  if (!__status) __status = __nvcc_guard_take_room(__p->__handle, __size, __room, __stream);
  if (!__status) {
    __status = cusparseSpMV(__p->__handle, __p->__on_a, __p->__alpha, __a, __x, __p->__beta, __y,
                            __p->__type, CUSPARSE_SPMV_ALG_DEFAULT, *__room);
  }
  if (__x) cusparseDestroyDnVec(__x);
  if (__y) cusparseDestroyDnVec(__y);
  return __status;
}

__NVCC_GUARD_LOCAL cusparseStatus_t
__nvcc_guard_times_matrix(const struct __nvcc_guard_product* __p, cusparseSpMatDescr_t __a,
                          int __inner, int __outer, void** __room, cudaStream_t* __stream) {
  const int __plain = __p->__on_b == CUSPARSE_OPERATION_NON_TRANSPOSE;
  cusparseDnMatDescr_t __b = 0, __c = 0;
  size_t __size = 0;
  cusparseStatus_t __status =
      cusparseCreateDnMat(&__b, __plain ? __inner : __p->__width, __plain ? __p->__width : __inner,
                          __p->__b_stride, (void*)__p->__b, __p->__type, CUSPARSE_ORDER_COL);
  if (!__status) {
    __status = cusparseCreateDnMat(&__c, __outer, __p->__width, __p->__c_stride, __p->__c,
                                   __p->__type, CUSPARSE_ORDER_COL);
  }
  if (!__status) {
    __status =
        cusparseSpMM_bufferSize(__p->__handle, __p->__on_a, __p->__on_b, __p->__alpha, __a, __b,
                                __p->__beta, __c, __p->__type, CUSPARSE_SPMM_ALG_DEFAULT, &__size);
  }
  if (!__status) __status = __nvcc_guard_take_room(__p->__handle, __size, __room, __stream);
  if (!__status) {
    __status = cusparseSpMM(__p->__handle, __p->__on_a, __p->__on_b, __p->__alpha, __a, __b,
                            __p->__beta, __c, __p->__type, CUSPARSE_SPMM_ALG_DEFAULT, *__room);
  }
  if (__b) cusparseDestroyDnMat(__b);
  if (__c) cusparseDestroyDnMat(__c);
  return __status;
}

__NVCC_GUARD_LOCAL cusparseStatus_t __nvcc_guard_multiply(struct __nvcc_guard_product* __p,
                                                          cusparseMatDescr_t __shape) {
  const int __plain = __p->__on_a == CUSPARSE_OPERATION_NON_TRANSPOSE;
  const int __inner = __plain ? __p->__columns : __p->__rows;
  const int __outer = __plain ? __p->__rows : __p->__columns;
  cusparseSpMatDescr_t __a;
  cusparseStatus_t __status;
  cudaStream_t __stream = 0;
  void* __room = 0;
  if (!__p->__handle) return CUSPARSE_STATUS_NOT_INITIALIZED;
  if (!__shape || __inner < 0 || __outer < 0 || __p->__width < 0 || __p->__nonzeros < 0) {
    return CUSPARSE_STATUS_INVALID_VALUE;
  }
  if (cusparseGetMatType(__shape) != CUSPARSE_MATRIX_TYPE_GENERAL) {
    __NVCC_GUARD_COMPLAIN(
        "csrmv and csrmm are supplied for general matrices only; store both triangles");
    return CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED;
  }
  if (__inner == 0 || __outer == 0 || __p->__width == 0) return CUSPARSE_STATUS_SUCCESS;
  // The generic API refuses to conjugate real numbers.
  if (__p->__type == CUDA_R_32F || __p->__type == CUDA_R_64F) {
    if (!__plain) __p->__on_a = CUSPARSE_OPERATION_TRANSPOSE;
    if (__p->__on_b != CUSPARSE_OPERATION_NON_TRANSPOSE) __p->__on_b = CUSPARSE_OPERATION_TRANSPOSE;
  }
  __status = cusparseCreateCsr(&__a, __p->__rows, __p->__columns, __p->__nonzeros,
                               (void*)__p->__row_starts, (void*)__p->__column_indices,
                               (void*)__p->__values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                               cusparseGetMatIndexBase(__shape), __p->__type);
  if (__status) return __status;
  __status = (__p->__vectors ? __nvcc_guard_times_vector : __nvcc_guard_times_matrix)(
      __p, __a, __inner, __outer, &__room, &__stream);
  if (__room) cudaFreeAsync(__room, __stream);
  cusparseDestroySpMat(__a);
  return __status;
}

// Copies between a sparse vector's values and their places in a dense one.
__NVCC_GUARD_LOCAL cusparseStatus_t __nvcc_guard_copy_sparse(
    cusparseHandle_t __handle, int __gathers, int __nonzeros, const void* __values,
    const int* __indices, const void* __dense, cusparseIndexBase_t __base, cudaDataType __type) {
  // The old calls were not told the dense vector's size, and the new ones only check it.
  const int __size = 0x7ffffffe;
  cusparseSpVecDescr_t __x = 0;
  cusparseDnVecDescr_t __y = 0;
  cusparseStatus_t __status;
  if (__nonzeros <= 0) return __nonzeros ? CUSPARSE_STATUS_INVALID_VALUE : CUSPARSE_STATUS_SUCCESS;
  __status = cusparseCreateSpVec(&__x, __size, __nonzeros, (void*)__indices, (void*)__values,
                                 CUSPARSE_INDEX_32I, __base, __type);
  if (!__status) __status = cusparseCreateDnVec(&__y, __size, (void*)__dense, __type);
  if (!__status)
    __status = __gathers ? cusparseGather(__handle, __y, __x) : cusparseScatter(__handle, __x, __y);
  if (__x) cusparseDestroySpVec(__x);
  if (__y) cusparseDestroyDnVec(__y);
  return __status;
}

#define __NVCC_GUARD_CSR(Value)                                                  \
  const Value *__alpha, const cusparseMatDescr_t __shape, const Value *__values, \
      const int *__row_starts, const int *__column_indices

#define __NVCC_GUARD_PRODUCT(type, on_b, vectors, columns, width, b_stride, c_stride) \
  struct __nvcc_guard_product __product = {                                           \
      __handle, type,     __on_a,     on_b,         vectors,          __m,            \
      columns,  width,    __nonzeros, b_stride,     c_stride,         __alpha,        \
      __beta,   __values, __b,        __row_starts, __column_indices, __c};           \
  return __nvcc_guard_multiply(&__product, __shape)

#define __NVCC_GUARD_CSRMV(name, Value, type)                                                  \
  __NVCC_GUARD_LOCAL cusparseStatus_t name(                                                    \
      cusparseHandle_t __handle, cusparseOperation_t __on_a, int __m, int __n, int __nonzeros, \
      __NVCC_GUARD_CSR(Value), const Value* __b, const Value* __beta, Value* __c) {            \
    __NVCC_GUARD_PRODUCT(type, CUSPARSE_OPERATION_NON_TRANSPOSE, 1, __n, 1, 0, 0);             \
  }

#define __NVCC_GUARD_CSR_CALLS(letter, Value, type)                                                \
  __NVCC_GUARD_LOCAL cusparseStatus_t cusparse##letter##gthr(                                      \
      cusparseHandle_t __handle, int __nonzeros, const Value* __dense, Value* __values,            \
      const int* __indices, cusparseIndexBase_t __base) {                                          \
    return __nvcc_guard_copy_sparse(__handle, 1, __nonzeros, __values, __indices, __dense, __base, \
                                    type);                                                         \
  }                                                                                                \
  __NVCC_GUARD_LOCAL cusparseStatus_t cusparse##letter##sctr(                                      \
      cusparseHandle_t __handle, int __nonzeros, const Value* __values, const int* __indices,      \
      Value* __dense, cusparseIndexBase_t __base) {                                                \
    return __nvcc_guard_copy_sparse(__handle, 0, __nonzeros, __values, __indices, __dense, __base, \
                                    type);                                                         \
  }                                                                                                \
  __NVCC_GUARD_CSRMV(cusparse##letter##csrmv, Value, type)                                         \
  __NVCC_GUARD_CSRMV(cusparse##letter##csrmv_mp, Value, type)                                      \
  __NVCC_GUARD_LOCAL cusparseStatus_t cusparse##letter##csrmm2(                                    \
      cusparseHandle_t __handle, cusparseOperation_t __on_a, cusparseOperation_t __on_b, int __m,  \
      int __n, int __k, int __nonzeros, __NVCC_GUARD_CSR(Value), const Value* __b, int __b_stride, \
      const Value* __beta, Value* __c, int __c_stride) {                                           \
    __NVCC_GUARD_PRODUCT(type, __on_b, 0, __k, __n, __b_stride, __c_stride);                       \
  }                                                                                                \
  __NVCC_GUARD_LOCAL cusparseStatus_t cusparse##letter##csrmm(                                     \
      cusparseHandle_t __handle, cusparseOperation_t __on_a, int __m, int __n, int __k,            \
      int __nonzeros, __NVCC_GUARD_CSR(Value), const Value* __b, int __b_stride,                   \
      const Value* __beta, Value* __c, int __c_stride) {                                           \
    __NVCC_GUARD_PRODUCT(type, CUSPARSE_OPERATION_NON_TRANSPOSE, 0, __k, __n, __b_stride,          \
                         __c_stride);                                                              \
  }

__NVCC_GUARD_CSR_CALLS(S, float, CUDA_R_32F)
__NVCC_GUARD_CSR_CALLS(D, double, CUDA_R_64F)
__NVCC_GUARD_CSR_CALLS(C, cuComplex, CUDA_C_32F)
__NVCC_GUARD_CSR_CALLS(Z, cuDoubleComplex, CUDA_C_64F)

#endif
