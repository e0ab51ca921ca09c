#ifdef __GNUC__
#pragma GCC system_header
#endif
// What `handle->` leads to, for a pointer or for a class that may have no operator*.
#if defined(__cplusplus) && !defined(NVCC_GUARD_ARROW_H)
#define NVCC_GUARD_ARROW_H
#include "prelude.h"

extern "C++" {
template <class Object>
__NVCC_GUARD_ANYWHERE Object& __nvcc_guard_target(Object* __pointer) {
  return *__pointer;
}

#if __cplusplus >= 201103L || defined(_MSC_VER)
template <class Handle>
auto __nvcc_guard_target(Handle&& __handle) -> decltype(*__handle.operator->()) {
  return *__handle.operator->();
}
#else
template <class Handle>
__typeof__(*((Handle*)0)->operator->())& __nvcc_guard_target(const Handle& __handle) {
  return *const_cast<Handle&>(__handle).operator->();
}
#endif
}

#endif
