#pragma GCC system_header
// THCNumerics: the same limits, comparisons and functions for every element type.
#pragma once

#include <ATen/cuda/NumericLimits.cuh>
#include <type_traits>

#include "errors.h"

#define __NVCC_GUARD_MEMBER static inline __host__ __device__
#define __NVCC_GUARD_OPERATOR(Result, name, symbol) \
  __NVCC_GUARD_MEMBER Result name(T a, T b) { return static_cast<Result>(a symbol b); }
#define __NVCC_GUARD_FUNCTION(name, function) \
  __NVCC_GUARD_MEMBER T name(T a) { return static_cast<T>(::function(static_cast<Real>(a))); }

template <class T>
struct THCNumerics {
  // A half is worked on as a float.
  using Real = typename std::conditional<std::is_same<T, double>::value, double, float>::type;

  __NVCC_GUARD_MEMBER T min() { return at::numeric_limits<T>::lowest(); }
  __NVCC_GUARD_MEMBER T max() { return at::numeric_limits<T>::max(); }
  __NVCC_GUARD_MEMBER T lower_bound() { return at::numeric_limits<T>::lower_bound(); }
  __NVCC_GUARD_MEMBER T upper_bound() { return at::numeric_limits<T>::upper_bound(); }

  __NVCC_GUARD_OPERATOR(bool, lt, <)
  __NVCC_GUARD_OPERATOR(bool, le, <=)
  __NVCC_GUARD_OPERATOR(bool, gt, >)
  __NVCC_GUARD_OPERATOR(bool, ge, >=)
  __NVCC_GUARD_OPERATOR(bool, eq, ==)
  __NVCC_GUARD_OPERATOR(bool, ne, !=)
  __NVCC_GUARD_OPERATOR(T, add, +)
  __NVCC_GUARD_OPERATOR(T, sub, -)
  __NVCC_GUARD_OPERATOR(T, mul, *)
  __NVCC_GUARD_OPERATOR(T, div, /)

  __NVCC_GUARD_MEMBER bool isnan(T a) { return ::isnan(static_cast<Real>(a)); }
  __NVCC_GUARD_MEMBER bool isinf(T a) { return ::isinf(static_cast<Real>(a)); }
  __NVCC_GUARD_MEMBER bool eq_with_nan(T a, T b) { return a == b || (isnan(a) && isnan(b)); }
  __NVCC_GUARD_MEMBER T neg(T a) { return static_cast<T>(-a); }
  __NVCC_GUARD_MEMBER T cinv(T a) { return static_cast<T>(1 / static_cast<Real>(a)); }
  __NVCC_GUARD_MEMBER T frac(T a) { return sub(a, trunc(a)); }

  __NVCC_GUARD_MEMBER T abs(T a) {
    if constexpr (std::is_integral<T>::value) {
      return a < T(1) ? neg(a) : a;
    } else {
      return static_cast<T>(::fabs(static_cast<Real>(a)));
    }
  }

  __NVCC_GUARD_MEMBER T pow(T base, T exponent) {
    if constexpr (std::is_integral<T>::value) {
      T power = 1;
      for (; exponent > 0; exponent /= 2, base *= base) power *= exponent % 2 == 0 ? T(1) : base;
      return power;
    } else {
      return static_cast<T>(::pow(static_cast<Real>(base), static_cast<Real>(exponent)));
    }
  }

  __NVCC_GUARD_MEMBER T atan2(T a, T b) {
    return static_cast<T>(::atan2(static_cast<Real>(a), static_cast<Real>(b)));
  }

  __NVCC_GUARD_FUNCTION(exp, exp)
  __NVCC_GUARD_FUNCTION(exp10, exp10)
  __NVCC_GUARD_FUNCTION(expm1, expm1)
  __NVCC_GUARD_FUNCTION(log, log)
  __NVCC_GUARD_FUNCTION(log2, log2)
  __NVCC_GUARD_FUNCTION(log10, log10)
  __NVCC_GUARD_FUNCTION(log1p, log1p)
  __NVCC_GUARD_FUNCTION(lgamma, lgamma)
  __NVCC_GUARD_FUNCTION(sqrt, sqrt)
  __NVCC_GUARD_FUNCTION(rsqrt, rsqrt)
  __NVCC_GUARD_FUNCTION(sin, sin)
  __NVCC_GUARD_FUNCTION(cos, cos)
  __NVCC_GUARD_FUNCTION(tan, tan)
  __NVCC_GUARD_FUNCTION(asin, asin)
  __NVCC_GUARD_FUNCTION(acos, acos)
  __NVCC_GUARD_FUNCTION(atan, atan)
  __NVCC_GUARD_FUNCTION(sinh, sinh)
  __NVCC_GUARD_FUNCTION(cosh, cosh)
  __NVCC_GUARD_FUNCTION(tanh, tanh)
  __NVCC_GUARD_FUNCTION(asinh, asinh)
  __NVCC_GUARD_FUNCTION(acosh, acosh)
  __NVCC_GUARD_FUNCTION(erf, erf)
  __NVCC_GUARD_FUNCTION(erfc, erfc)
  __NVCC_GUARD_FUNCTION(ceil, ceil)
  __NVCC_GUARD_FUNCTION(floor, floor)
  __NVCC_GUARD_FUNCTION(trunc, trunc)
  // Ties go to the even number, as from PyTorch 1.1 on.
  __NVCC_GUARD_FUNCTION(round, nearbyint)
};

template <class From, class To>
struct ScalarConvert {
  __NVCC_GUARD_MEMBER To to(const From value) { return static_cast<To>(value); }
};

template <class To, class From>
inline __host__ __device__ To scalar_cast(From value) {
  return static_cast<To>(value);
}

#undef __NVCC_GUARD_FUNCTION
#undef __NVCC_GUARD_OPERATOR
#undef __NVCC_GUARD_MEMBER
