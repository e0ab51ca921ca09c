#ifdef __GNUC__
#pragma GCC system_header
#endif
// make_pair<A, B>(a, b) becomes make_pair<A, B>(copy<0, A, B>(a), copy<1, A, B>(b)).
#ifndef NVCC_GUARD_CALLS_NAMED_TYPES_H
#define NVCC_GUARD_CALLS_NAMED_TYPES_H
#include "../prelude.h"

template <int Index, class... Types>
struct __nvcc_guard_nth {};
template <class First, class... Rest>
struct __nvcc_guard_nth<0, First, Rest...> {
  typedef First type;
};
template <int Index, class First, class... Rest>
struct __nvcc_guard_nth<Index, First, Rest...> : __nvcc_guard_nth<Index - 1, Rest...> {};

// An argument whose type is not named is deduced as before.
template <bool Unnamed, class Value>
struct __nvcc_guard_unnamed {};
template <class Value>
struct __nvcc_guard_unnamed<true, Value> {
  typedef Value&& type;
};

#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <int Index, class... Types>
__NVCC_GUARD_ANYWHERE constexpr typename __nvcc_guard_nth<Index, Types...>::type __nvcc_guard_copy(
    typename __nvcc_guard_nth<Index, Types...>::type __datum) {
  return static_cast<typename __nvcc_guard_nth<Index, Types...>::type&&>(__datum);
}

template <int Index, class... Types, class Value>
__NVCC_GUARD_ANYWHERE constexpr
    typename __nvcc_guard_unnamed<(Index >= sizeof...(Types)), Value>::type
    __nvcc_guard_copy(Value&& __datum) {
  return static_cast<Value&&>(__datum);
}

#endif
