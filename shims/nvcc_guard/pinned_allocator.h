// Thrust's allocator of page-locked host memory, which CUDA 12.1 dropped.
#ifndef NVCC_GUARD_PINNED_ALLOCATOR_H
#define NVCC_GUARD_PINNED_ALLOCATOR_H
#ifdef __GNUC__
#pragma GCC system_header
#endif

#include <cuda_runtime_api.h>
#include <thrust/detail/config.h>

#include <memory>
#include <new>

THRUST_NAMESPACE_BEGIN
namespace system {
namespace cuda {
namespace experimental {

template <class Value>
struct pinned_allocator : ::std::allocator<Value> {
  template <class Other>
  struct rebind {
    using other = pinned_allocator<Other>;
  };

  pinned_allocator() = default;
  template <class Other>
  pinned_allocator(const pinned_allocator<Other>&) {}

  Value* allocate(::std::size_t __count, const void* = nullptr) {
    void* __memory = nullptr;
    const bool __fits = __count <= ~::std::size_t() / sizeof(Value);
    if (!__fits || cudaMallocHost(&__memory, __count * sizeof(Value)) != cudaSuccess) {
      throw ::std::bad_alloc();
    }
    return static_cast<Value*>(__memory);
  }

  void deallocate(Value* __memory, ::std::size_t) { cudaFreeHost(__memory); }
};

}  // namespace experimental
}  // namespace cuda
}  // namespace system

namespace cuda {
namespace experimental {
using system::cuda::experimental::pinned_allocator;
}
}  // namespace cuda
THRUST_NAMESPACE_END

#endif
