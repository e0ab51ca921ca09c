// The driver's calls for references. They are looked up when first needed, so that the program
// needs no -lcuda, and declared here, since a project may have a cuda.h of its own.
#ifndef NVCC_GUARD_TEXTURES_DRIVER_H
#define NVCC_GUARD_TEXTURES_DRIVER_H
#ifdef __GNUC__
#pragma GCC system_header
#endif
#include "../prelude.h"

__NVCC_GUARD_DECLARE_WRITE;

namespace __nvcc_guard {

// CUDA_ARRAY_DESCRIPTOR.
struct plane {
  size_t __width, __height;
  int __format;
  unsigned __channels;
};

// CUDA_ARRAY3D_DESCRIPTOR.
struct volume {
  size_t __width, __height, __depth;
  int __format;
  unsigned __channels, __flags;
};

// Each returns a CUresult, whose numbers are also the runtime's.
#define __NVCC_GUARD_DRIVER_CALLS(X)                              \
  X(Array3DGetDescriptor, volume*, const void*)                   \
  X(CtxGetId, void*, unsigned long long*)                         \
  X(FuncGetModule, void**, void*)                                 \
  X(MemGetAddressRange, size_t*, size_t*, const void*)            \
  X(MipmappedArrayGetLevel, const void**, const void*, unsigned)  \
  X(ModuleGetSurfRef, void**, void*, const char*)                 \
  X(ModuleGetTexRef, void**, void*, const char*)                  \
  X(SurfRefSetArray, void*, const void*, unsigned)                \
  X(TexRefSetAddress, size_t*, void*, const void*, size_t)        \
  X(TexRefSetAddress2D, void*, const plane*, const void*, size_t) \
  X(TexRefSetAddressMode, void*, int, int)                        \
  X(TexRefSetArray, void*, const void*, unsigned)                 \
  X(TexRefSetFilterMode, void*, int)                              \
  X(TexRefSetFlags, void*, unsigned)                              \
  X(TexRefSetFormat, void*, int, int)                             \
  X(TexRefSetMaxAnisotropy, void*, unsigned)                      \
  X(TexRefSetMipmapFilterMode, void*, int)                        \
  X(TexRefSetMipmapLevelBias, void*, float)                       \
  X(TexRefSetMipmapLevelClamp, void*, float, float)               \
  X(TexRefSetMipmappedArray, void*, const void*, unsigned)

#define __NVCC_GUARD_MEMBER(name, ...) cudaError_t (*name)(__VA_ARGS__);
static struct { __NVCC_GUARD_DRIVER_CALLS(__NVCC_GUARD_MEMBER) } cu;

#define __NVCC_GUARD_TRY(call)                      \
  do {                                              \
    const cudaError_t __failure = (call);           \
    if (__failure != cudaSuccess) return __failure; \
  } while (0)

template <class Function>
static cudaError_t load(Function*& __function, const char* __name) {
  void* __address = 0;
  cudaDriverEntryPointQueryResult __result;
#if CUDART_VERSION >= 12050
  __NVCC_GUARD_TRY(
      cudaGetDriverEntryPointByVersion(__name, &__address, 12000, cudaEnableDefault, &__result));
#else
  __NVCC_GUARD_TRY(cudaGetDriverEntryPoint(__name, &__address, cudaEnableDefault, &__result));
#endif
  __function = (Function*)__address;
  if (__address) return cudaSuccess;
  __NVCC_GUARD_COMPLAIN(
      "this CUDA driver has no texture references; port the code to texture objects");
  return cudaErrorNotSupported;
}

// Called with the references locked.
static inline cudaError_t load_driver() {
  static bool __loaded;
  if (__loaded) return cudaSuccess;
#define __NVCC_GUARD_LOAD(name, ...) __NVCC_GUARD_TRY(load(cu.name, "cu" #name));
  __NVCC_GUARD_DRIVER_CALLS(__NVCC_GUARD_LOAD)
  __loaded = true;
  return cudaSuccess;
}

}  // namespace __nvcc_guard

#endif
