// What nvcc's generated code calls in this file: once for each reference, and before each launch.
#ifndef NVCC_GUARD_TEXTURES_REGISTRATION_H
#define NVCC_GUARD_TEXTURES_REGISTRATION_H
#ifdef __GNUC__
#pragma GCC system_header
#endif
#include "binding.h"

namespace __nvcc_guard {

// The runtime tells a file's module only through one of its kernels.
static __global__ void anchor() {}

static inline cudaError_t binding_here(__nvcc_guard_reference& __reference,
                                       __nvcc_guard_binding*& __binding) {
  cudaFunction_t __kernel;
  unsigned long long __context;
  __NVCC_GUARD_TRY(cudaGetFuncBySymbol(&__kernel, (const void*)anchor));
  __NVCC_GUARD_TRY(load_driver());
  __NVCC_GUARD_TRY(cu.CtxGetId(0, &__context));
  for (__binding = __reference.__bindings; __binding; __binding = __binding->__next) {
    if (__binding->__context == __context) return cudaSuccess;
  }
  void *__module, *__handle = 0;
  __NVCC_GUARD_TRY(cu.FuncGetModule(&__module, __kernel));
  const cudaError_t __status =
      (__reference.__is_surface ? cu.ModuleGetSurfRef : cu.ModuleGetTexRef)(&__handle, __module,
                                                                            __reference.__name);
  // The compiler leaves out those that no kernel uses.
  if (__status != cudaSuccess && __status != cudaErrorSymbolNotFound) return __status;
  __binding = static_cast<__nvcc_guard_binding*>(__NVCC_GUARD_LIBC(calloc)(1, sizeof *__binding));
  if (!__binding) return cudaErrorMemoryAllocation;
  __binding->__context = __context;
  __binding->__handle = __handle;
  __binding->__next = __reference.__bindings;
  __reference.__bindings = __binding;
  return cudaSuccess;
}

static inline cudaError_t prepare_launch(__nvcc_guard_reference& __reference) {
  const textureReference& __texture = *static_cast<const textureReference*>(__reference.__variable);
  __nvcc_guard_binding* __binding = __reference.__bindings;
  while (__binding && is_current(*__binding, __texture)) __binding = __binding->__next;
  if (!__binding) return cudaSuccess;
  __NVCC_GUARD_TRY(binding_here(__reference, __binding));
  return is_current(*__binding, __texture) ? cudaSuccess : apply_settings(__reference, *__binding);
}

static cudaError_t serve(__nvcc_guard_reference* __reference,
                         const __nvcc_guard_request* __request) {
  if (__request->__action == __nvcc_guard_prepare_launch) return prepare_launch(*__reference);
  __nvcc_guard_binding* __binding;
  __NVCC_GUARD_TRY(binding_here(*__reference, __binding));
  const bool __is_bound = __binding->__kind != __nvcc_guard_unbind;
  if (__request->__action == __nvcc_guard_get_offset) {
    if (!__is_bound) return cudaErrorInvalidTextureBinding;
    if (!__request->__offset) return cudaErrorInvalidValue;
    *__request->__offset = __binding->__offset;
    return cudaSuccess;
  }
  if (__request->__action != __nvcc_guard_unbind) return bind(*__reference, *__request, *__binding);
  __binding->__kind = __nvcc_guard_unbind;
  size_t __offset;
  if (!__is_bound || !__binding->__handle) return cudaSuccess;
  return cu.TexRefSetAddress(&__offset, __binding->__handle, 0, 0);
}

static inline void enlist(const void* __variable, const void* __name, bool __is_surface,
                          int __reads_normalized, int __is_extern) {
#ifdef __CUDACC_RDC__
  // The file that defines it does this.
  if (__is_extern) return;
#endif
  __nvcc_guard_reference* __reference =
      static_cast<__nvcc_guard_reference*>(__NVCC_GUARD_LIBC(calloc)(1, sizeof *__reference));
  if (!__reference) return;
  __reference->__variable = __variable;
  __reference->__name = static_cast<const char*>(__name);
  __reference->__is_surface = __is_surface;
  __reference->__reads_normalized = __reads_normalized;
  __reference->__follows = __is_extern;
  __reference->__serve = serve;
  if (!__is_surface) {
    const __nvcc_guard_link __link = {__variable, __reference};
    __NVCC_GUARD_LIBC(memcpy)
    (((textureReference*)__variable)->__cudaReserved, &__link, sizeof __link);
  }
  __nvcc_guard_lock();
  __reference->__next = __nvcc_guard_references;
  __nvcc_guard_references = __reference;
  __nvcc_guard_unlock(cudaSuccess);
}

// The list may outlive this file's library.
#ifdef _MSC_VER
static void delist();
namespace {
struct at_unloading {
  ~at_unloading() { delist(); }
} delisting;
}  // namespace
#else
__attribute__((__destructor__)) static void delist();
#endif

static void delist() {
  __nvcc_guard_lock();
  for (__nvcc_guard_reference** __place = &__nvcc_guard_references; *__place;) {
    __nvcc_guard_reference* __reference = *__place;
    if (__reference->__serve != serve) {
      __place = &__reference->__next;
      continue;
    }
    *__place = __reference->__next;
    if (!__reference->__is_surface) {
      __NVCC_GUARD_LIBC(memset)
      (((textureReference*)__reference->__variable)->__cudaReserved, 0, sizeof(__nvcc_guard_link));
    }
    while (__nvcc_guard_binding* __binding = __reference->__bindings) {
      __reference->__bindings = __binding->__next;
      __NVCC_GUARD_LIBC(free)(__binding);
    }
    __NVCC_GUARD_LIBC(free)(__reference);
  }
  __nvcc_guard_unlock(cudaSuccess);
}

}  // namespace __nvcc_guard

extern "C" {

// The third parameter of both is the name in the module, whatever its type says.
__NVCC_GUARD_KEPT static void __cudaRegisterTexture(void**, const textureReference* __texture,
                                                    const void** __name, const char*, int,
                                                    int __reads_normalized, int __is_extern) {
  __nvcc_guard::enlist(__texture, __name, false, __reads_normalized, __is_extern);
}

__NVCC_GUARD_KEPT static void __cudaRegisterSurface(void**, const surfaceReference* __surface,
                                                    const void** __name, const char*, int,
                                                    int __is_extern) {
  __nvcc_guard::enlist(__surface, __name, true, 0, __is_extern);
}

#ifdef _MSC_VER
#pragma comment(linker, "/alternatename:__nvcc_guard_real_pop=__cudaPopCallConfiguration")
#pragma comment(linker, "/include:__cudaPopCallConfiguration")
cudaError_t __nvcc_guard_real_pop(dim3*, dim3*, size_t*, void*);
#else
cudaError_t __nvcc_guard_real_pop(dim3*, dim3*, size_t*,
                                  void*) __asm__("__cudaPopCallConfiguration");
#endif

// The host's compile has this in place of the name above, so each kernel's stub calls it.
__NVCC_GUARD_KEPT static cudaError_t __nvcc_guard_pop_configuration(dim3* __grid, dim3* __block,
                                                                    size_t* __shared_bytes,
                                                                    void* __stream) {
  const cudaError_t __status = __nvcc_guard_real_pop(__grid, __block, __shared_bytes, __stream);
  // An empty grid fails the launch in the runtime's eyes too.
  if (__nvcc_guard_before_launch() != cudaSuccess) __grid->x = 0;
  return __status;
}
}

#endif
