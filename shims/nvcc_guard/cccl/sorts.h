// CUB's radix sorts, from a copy of any input that is also their output.
#ifndef NVCC_GUARD_CCCL_SORTS_H
#define NVCC_GUARD_CCCL_SORTS_H
#ifdef __GNUC__
#pragma GCC system_header
#endif

#include "../scratch.h"

// A sort that a kernel launches keeps its input.
struct __nvcc_guard_sort_input {
  // With no storage, a sort only says how much it needs.
  __NVCC_GUARD_ANYWHERE __nvcc_guard_sort_input(const void* __storage, const void* __in,
                                                const void* __out, size_t __size, cudaStream_t __on)
      : __copy(0), __stream(__on), __status(cudaSuccess) {
#ifndef __CUDA_ARCH__
    if (!__storage || __in != __out || !__size) return;
    __status = __nvcc_guard_take_scratch(&__copy, __size, __on);
    if (__status == cudaSuccess)
      __status = cudaMemcpyAsync(__copy, __in, __size, cudaMemcpyDefault, __on);
#endif
  }

  __NVCC_GUARD_ANYWHERE ~__nvcc_guard_sort_input() {
#ifndef __CUDA_ARCH__
    if (__copy) cudaFreeAsync(__copy, __stream);
#endif
  }

  template <class Item>
  __NVCC_GUARD_ANYWHERE Item* __for(Item* __in) const {
    return __copy ? static_cast<Item*>(__copy) : __in;
  }

  void* __copy;
  cudaStream_t __stream;
  cudaError_t __status;
};

#define __NVCC_GUARD_SORT_KEYS(name)                                                              \
  template <class KeyIn, class Key, class Count, class... Rest>                                   \
  __NVCC_GUARD_ANYWHERE static cudaError_t name(                                                  \
      void* __storage, size_t& __size, KeyIn* __keys_in, Key* __keys_out, Count __count,          \
      int __begin = 0, int __end = sizeof(Key) * 8, cudaStream_t __stream = 0, Rest... __rest) {  \
    const __nvcc_guard_sort_input __keys(__storage, __keys_in, __keys_out, sizeof(Key) * __count, \
                                         __stream);                                               \
    if (__keys.__status != cudaSuccess) return __keys.__status;                                   \
    return Sorter::name(__storage, __size, __keys.__for(__keys_in), __keys_out, __count, __begin, \
                        __end, __stream, __rest...);                                              \
  }

#define __NVCC_GUARD_SORT_PAIRS(name)                                                             \
  template <class KeyIn, class Key, class ValueIn, class Value, class Count, class... Rest>       \
  __NVCC_GUARD_ANYWHERE static cudaError_t name(                                                  \
      void* __storage, size_t& __size, KeyIn* __keys_in, Key* __keys_out, ValueIn* __values_in,   \
      Value* __values_out, Count __count, int __begin = 0, int __end = sizeof(Key) * 8,           \
      cudaStream_t __stream = 0, Rest... __rest) {                                                \
    const __nvcc_guard_sort_input __keys(__storage, __keys_in, __keys_out, sizeof(Key) * __count, \
                                         __stream);                                               \
    const __nvcc_guard_sort_input __values(__storage, __values_in, __values_out,                  \
                                           sizeof(Value) * __count, __stream);                    \
    if (__keys.__status != cudaSuccess) return __keys.__status;                                   \
    if (__values.__status != cudaSuccess) return __values.__status;                               \
    return Sorter::name(__storage, __size, __keys.__for(__keys_in), __keys_out,                   \
                        __values.__for(__values_in), __values_out, __count, __begin, __end,       \
                        __stream, __rest...);                                                     \
  }

template <class Sorter>
struct __nvcc_guard_sort {
#pragma nv_exec_check_disable
  __NVCC_GUARD_SORT_KEYS(SortKeys)
#pragma nv_exec_check_disable
  __NVCC_GUARD_SORT_KEYS(SortKeysDescending)
#pragma nv_exec_check_disable
  __NVCC_GUARD_SORT_PAIRS(SortPairs)
#pragma nv_exec_check_disable
  __NVCC_GUARD_SORT_PAIRS(SortPairsDescending)
};

#endif
