#ifdef __GNUC__
#pragma GCC system_header
#endif
// What the shims for host code share. Their text is moved to just after a header of the toolkit,
// so they include nothing else and use none of its macros. Each begins with the pragma, which lets
// C89 take the comments.
#ifndef NVCC_GUARD_PRELUDE_H
#define NVCC_GUARD_PRELUDE_H

// SHARED is for a variable that every file defines, and of which the process has one; with MSVC,
// each DLL. The program may have included no header of the C library.
#ifndef _MSC_VER
#define __NVCC_GUARD_LOCAL static __inline__ __attribute__((__unused__))
#define __NVCC_GUARD_SHARED __attribute__((__weak__, __visibility__("default")))
#define __NVCC_GUARD_THREAD __thread
#define __NVCC_GUARD_KEPT __attribute__((__used__))
#define __NVCC_GUARD_MAY_ALIAS __attribute__((__may_alias__))
#define __NVCC_GUARD_SIZE __SIZE_TYPE__
#define __NVCC_GUARD_LIBC(name) __builtin_##name
#define __NVCC_GUARD_ACQUIRE(place) __atomic_load_n(place, __ATOMIC_ACQUIRE)
#define __NVCC_GUARD_RELEASE(place, value) __atomic_store_n(place, value, __ATOMIC_RELEASE)
#define __NVCC_GUARD_DECLARE_WRITE \
  extern long __nvcc_guard_write(int, const void*, __SIZE_TYPE__) __asm__("write")
#define __NVCC_GUARD_COMPLAIN(text) \
  (void)__nvcc_guard_write(2, "nvcc-guard: error: " text "\n", sizeof("nvcc-guard: error: " text))
#else
// Only .cu files are repaired there, so the toolkit has included these already.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define __NVCC_GUARD_LOCAL static __inline
#define __NVCC_GUARD_SHARED __declspec(selectany)
#define __NVCC_GUARD_THREAD __declspec(thread)
#define __NVCC_GUARD_KEPT
#define __NVCC_GUARD_MAY_ALIAS
#define __NVCC_GUARD_SIZE size_t
#define __NVCC_GUARD_LIBC(name) ::name
// On x64, MSVC orders volatile accesses so.
#define __NVCC_GUARD_ACQUIRE(place) (*(volatile unsigned*)(place))
#define __NVCC_GUARD_RELEASE(place, value) (void)(*(volatile unsigned*)(place) = (value))
#define __NVCC_GUARD_DECLARE_WRITE typedef int __nvcc_guard_has_stdio
#define __NVCC_GUARD_COMPLAIN(text) (void)fputs("nvcc-guard: error: " text "\n", stderr)
#endif

#if !defined(__CUDACC__)
#define __NVCC_GUARD_ANYWHERE
#elif defined(_MSC_VER) || defined(__CUDACC_RTC__)
#define __NVCC_GUARD_ANYWHERE __host__ __device__
#else
#define __NVCC_GUARD_ANYWHERE __attribute__((host)) __attribute__((device))
#endif

#ifdef __cplusplus
#define __NVCC_GUARD_DEFAULT(value) = value
#else
#define __NVCC_GUARD_DEFAULT(value)
#endif

// A program reads `object.field` as `name(object).field`. In a template, objects of other types may
// come there too, and pass through.
#if !defined(__cplusplus)
#define __NVCC_GUARD_PASS_THROUGH(name)
#elif __cplusplus >= 201103L || defined(_MSC_VER)
#define __NVCC_GUARD_PASS_THROUGH(name)                            \
  template <class Other>                                           \
  __NVCC_GUARD_ANYWHERE constexpr Other&& name(Other&& __object) { \
    return static_cast<Other&&>(__object);                         \
  }
#else
#define __NVCC_GUARD_PASS_THROUGH(name)                            \
  template <class Other>                                           \
  __NVCC_GUARD_ANYWHERE Other& name(Other& __object) {             \
    return __object;                                               \
  }                                                                \
  template <class Other>                                           \
  __NVCC_GUARD_ANYWHERE const Other& name(const Other& __object) { \
    return __object;                                               \
  }
#endif

#endif
