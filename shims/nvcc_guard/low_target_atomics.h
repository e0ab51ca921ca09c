// atomicAdd for the types that low targets lack. These are templates, so the toolkit's and the
// program's own win where they exist.
#ifndef NVCC_GUARD_LOW_TARGET_ATOMICS_H
#define NVCC_GUARD_LOW_TARGET_ATOMICS_H
#if defined(__CUDACC__) && (__cplusplus >= 201103L || defined(_MSC_VER))
#ifdef __GNUC__
#pragma GCC system_header
#endif

struct __half;
struct __half2;
struct __nv_bfloat16;

namespace __nvcc_guard {

template <class To, class From>
__device__ To same_bits(const From& __from) {
  To __to;
  memcpy(static_cast<void*>(&__to), &__from, sizeof __to);
  return __to;
}

// These work on bits, since a build may hide the conversions of halves, as PyTorch's does. A float
// has enough bits that rounding the sum twice gives the same as rounding it once.
__device__ inline unsigned short sum_of_halves(unsigned short __a, unsigned short __b) {
  asm("{ .reg .f32 a, b; cvt.f32.f16 a, %0; cvt.f32.f16 b, %1; add.rn.f32 a, a, b; "
      "cvt.rn.f16.f32 %0, a; }"
      : "+h"(__a)
      : "h"(__b));
  return __a;
}

__device__ inline unsigned short sum_of_bfloats(unsigned __a, unsigned __b) {
  const float __sum = same_bits<float>(__a << 16) + same_bits<float>(__b << 16);
  const unsigned __bits = same_bits<unsigned>(__sum);
  return __sum != __sum ? 0x7fff : (__bits + 0x7fff + (__bits >> 16 & 1)) >> 16;
}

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
    const word __left = same_bits<word>(__a), __right = same_bits<word>(__b);
    return same_bits<Pair>(word(sum_of_halves(__left >> 16, __right >> 16)) << 16 |
                           sum_of_halves(__left & 0xffff, __right & 0xffff));
  }
};

template <class Value>
struct half_word;
template <>
struct half_word<__half> {
  typedef __half type;
  static __device__ unsigned short add(unsigned short __a, unsigned short __b) {
    return sum_of_halves(__a, __b);
  }
};
template <>
struct half_word<__nv_bfloat16> {
  typedef __nv_bfloat16 type;
  static __device__ unsigned short add(unsigned short __a, unsigned short __b) {
    return sum_of_bfloats(__a, __b);
  }
};

// Replaces the value at `shift` bits within an aligned word, and returns the one that was there.
// It shifts, since ptxas has been seen to convert a half whose bytes are stored one by one.
template <class Value, class Bits, class Word, class Change>
__device__ Value change_atomically(Word* __word, unsigned __shift, Change __change) {
  const Word __others = ~(Word(Bits(-1)) << __shift);
  for (Word __seen = *static_cast<volatile Word*>(__word);;) {
    const Value __before = same_bits<Value>(Bits(__seen >> __shift));
    const Word __after = Word(same_bits<Bits>(__change(__before))) << __shift;
    const Word __found = atomicCAS(__word, __seen, (__seen & __others) | __after);
    if (__found == __seen) return __before;
    __seen = __found;
  }
}

}  // namespace __nvcc_guard

// The volatile makes these a worse match than the toolkit's, also where those are templates.
template <class Value>
static __device__ typename __nvcc_guard::whole_word<Value>::type(atomicAdd)(
    volatile Value* __address, typename __nvcc_guard::whole_word<Value>::type __datum) {
  typedef __nvcc_guard::whole_word<Value> Kind;
  return __nvcc_guard::change_atomically<Value, typename Kind::word>(
      (typename Kind::word*)__address, 0, [=](Value __old) { return Kind::add(__old, __datum); });
}

template <class Value>
static __device__ typename __nvcc_guard::half_word<Value>::type(atomicAdd)(
    volatile Value* __address, typename __nvcc_guard::half_word<Value>::type __datum) {
  const size_t __offset = (size_t)__address % 4;
  const unsigned short __bits = __nvcc_guard::same_bits<unsigned short>(__datum);
  return __nvcc_guard::same_bits<Value>(
      __nvcc_guard::change_atomically<unsigned short, unsigned short>(
          (unsigned*)((char*)__address - __offset), 8 * __offset, [=](unsigned short __old) {
            return __nvcc_guard::half_word<Value>::add(__old, __bits);
          }));
}

#endif
#endif
