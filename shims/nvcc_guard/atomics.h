// atomicAdd for the types that low targets lack. These are templates, so the toolkit's and the
// program's own win where they exist.
#ifndef NVCC_GUARD_ATOMICS_H
#define NVCC_GUARD_ATOMICS_H
#if defined(__CUDACC__) && __cplusplus >= 201103L
#pragma GCC system_header

struct __half;
struct __half2;
struct __nv_bfloat16;

namespace __nvcc_guard {

// Each has a member `type` only for the types that it serves.
template <class Value>
struct whole_word;
template <>
struct whole_word<double> {
  typedef double type;
  typedef unsigned long long word;
  static __device__ double add(double __a, double __b) { return __a + __b; }
};
template <>
struct whole_word<__half2> {
  typedef __half2 type;
  typedef unsigned word;
  template <class Pair>
  static __device__ Pair add(Pair __a, Pair __b) {
    __a.x = __low2float(__a) + __low2float(__b);
    __a.y = __high2float(__a) + __high2float(__b);
    return __a;
  }
};

template <class Value>
struct half_word;
template <>
struct half_word<__half> {
  typedef __half type;
};
template <>
struct half_word<__nv_bfloat16> {
  typedef __nv_bfloat16 type;
};

// Replaces the value at `offset` within an aligned word, and returns the one that was there.
template <class Value, class Word, class Change>
__device__ Value change_atomically(Word* __word, size_t __offset, Change __change) {
  for (Word __seen = *static_cast<volatile Word*>(__word);;) {
    Value __before;
    memcpy(static_cast<void*>(&__before), reinterpret_cast<char*>(&__seen) + __offset,
           sizeof(Value));
    const Value __after = __change(__before);
    Word __wanted = __seen;
    memcpy(reinterpret_cast<char*>(&__wanted) + __offset, &__after, sizeof(Value));
    const Word __found = atomicCAS(__word, __seen, __wanted);
    if (__found == __seen) return __before;
    __seen = __found;
  }
}

}  // namespace __nvcc_guard

// The volatile makes these a worse match than the toolkit's, also where those are templates.
template <class Value>
static __device__ typename __nvcc_guard::whole_word<Value>::type(atomicAdd)(
    volatile Value* __address, typename __nvcc_guard::whole_word<Value>::type __value) {
  typedef __nvcc_guard::whole_word<Value> Kind;
  return __nvcc_guard::change_atomically<Value>(
      (typename Kind::word*)__address, 0, [=](Value __old) { return Kind::add(__old, __value); });
}

// A float has enough bits that rounding the sum twice gives the same as rounding it once.
template <class Value>
static __device__ typename __nvcc_guard::half_word<Value>::type(atomicAdd)(
    volatile Value* __address, typename __nvcc_guard::half_word<Value>::type __value) {
  const size_t __offset = (size_t)__address % 4;
  return __nvcc_guard::change_atomically<Value>(
      (unsigned*)((char*)__address - __offset), __offset,
      [=](Value __old) { return Value(float(__old) + float(__value)); });
}

#endif
#endif
