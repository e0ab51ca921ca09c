// __ldg for targets below 3.2, and for types that the toolkit has no overload for. It is only a
// hint about caching, so a plain load gives the same value.
#ifndef NVCC_GUARD_LDG_H
#define NVCC_GUARD_LDG_H
#if defined(__CUDACC__) && defined(__cplusplus)
#ifdef __GNUC__
#pragma GCC system_header
#endif

// The volatile makes this the worst match, so the toolkit's overloads and the program's own win.
template <class Value>
static __device__ __forceinline__ Value(__ldg)(const volatile Value* __address) {
  return *const_cast<const Value*>(__address);
}

#endif
#endif
