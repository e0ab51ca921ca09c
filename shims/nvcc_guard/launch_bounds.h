// Launch bounds for code that ptxas gets out of our sight, as at an LTO link. A block count that
// the multiprocessor cannot hold is dropped, not clamped: a clamp can add spills, and here nobody
// would see them.
//
// nvcc-guard gives the limits for each __CUDA_ARCH__, as in -D__NVCC_GUARD_THREADS_750=1024 and
// -D__NVCC_GUARD_BLOCKS_750=16. Without them this header does nothing.
#ifndef NVCC_GUARD_LAUNCH_BOUNDS_H
#define NVCC_GUARD_LAUNCH_BOUNDS_H
#if defined(__CUDA_ARCH__) && (__cplusplus >= 201103L || defined(_MSC_VER))
#ifdef __GNUC__
#pragma GCC system_header
#endif

#define __NVCC_GUARD_PASTE(a, b) a##b
#define __NVCC_GUARD_LIMIT(name, arch) __NVCC_GUARD_PASTE(name, arch)
#define __NVCC_GUARD_THREADS __NVCC_GUARD_LIMIT(__NVCC_GUARD_THREADS_, __CUDA_ARCH__)
#define __NVCC_GUARD_BLOCKS __NVCC_GUARD_LIMIT(__NVCC_GUARD_BLOCKS_, __CUDA_ARCH__)

#if defined(__NVCC_GUARD_LIMITS) && __NVCC_GUARD_THREADS > 0

// Functions take the arguments apart, since a macro would cut Config<A, B>::threads at its comma.
// A bound of 0 is one that is not given.
namespace __nvcc_guard {
__host__ __device__ constexpr int threads(int __threads, int = 0, int = 0) { return __threads; }
__host__ __device__ constexpr int blocks(int __threads, int __blocks = 0, int = 0) {
  return __blocks > __NVCC_GUARD_BLOCKS ||
                 (__threads + 31) / 32 * 32 * __blocks > __NVCC_GUARD_THREADS
             ? 0
             : __blocks;
}
__host__ __device__ constexpr int cluster(int, int = 0, int __cluster = 0) { return __cluster; }
}  // namespace __nvcc_guard

#undef __launch_bounds__
#if __CUDA_ARCH__ >= 900
#define __launch_bounds__(...)                                     \
  __annotate__(launch_bounds(::__nvcc_guard::threads(__VA_ARGS__), \
                             ::__nvcc_guard::blocks(__VA_ARGS__),  \
                             ::__nvcc_guard::cluster(__VA_ARGS__)))
#else
#define __launch_bounds__(...) \
  __annotate__(                \
      launch_bounds(::__nvcc_guard::threads(__VA_ARGS__), ::__nvcc_guard::blocks(__VA_ARGS__)))
#endif

#endif
#endif
#endif
