#pragma GCC system_header
// What the shims for host code share. Their text is moved to just after a header of the toolkit,
// so they include nothing else and use none of its macros. Each begins with the pragma, which lets
// C89 take the comments.
#ifndef NVCC_GUARD_PRELUDE_H
#define NVCC_GUARD_PRELUDE_H

#define __NVCC_GUARD_LOCAL static __inline__ __attribute__((__unused__))
// One for the whole process, though every file defines it.
#define __NVCC_GUARD_SHARED __attribute__((__weak__, __visibility__("default")))

#ifdef __CUDACC__
#define __NVCC_GUARD_ANYWHERE __attribute__((host)) __attribute__((device))
#else
#define __NVCC_GUARD_ANYWHERE
#endif

#ifdef __cplusplus
#define __NVCC_GUARD_DEFAULT(value) = value
#else
#define __NVCC_GUARD_DEFAULT(value)
#endif

// A program reads `object.field` as `name(object).field`. Objects of other types pass through.
#if !defined(__cplusplus)
#define __NVCC_GUARD_PASS_THROUGH(name)
#elif __cplusplus >= 201103L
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

// The program may not have included <stdio.h>.
#define __NVCC_GUARD_DECLARE_WRITE \
  extern long __nvcc_guard_write(int, const void*, __SIZE_TYPE__) __asm__("write")
#define __NVCC_GUARD_COMPLAIN(text) \
  (void)__nvcc_guard_write(2, "nvcc-guard: error: " text "\n", sizeof("nvcc-guard: error: " text))

#endif
