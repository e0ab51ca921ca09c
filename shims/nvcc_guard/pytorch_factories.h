#pragma GCC system_header
// The factories of PyTorch 0.4, which took the type first. The text is moved to just after
// ATen/Functions.h.
#pragma once

namespace at {
#define __NVCC_GUARD_FACTORY(name, parameters, ...)                                        \
  inline Tensor name(const DeprecatedTypeProperties& type, __NVCC_GUARD_LIST parameters) { \
    return ::at::name(__VA_ARGS__, type.options());                                        \
  }
#define __NVCC_GUARD_LIST(...) __VA_ARGS__
__NVCC_GUARD_FACTORY(empty, (IntArrayRef sizes), sizes)
__NVCC_GUARD_FACTORY(zeros, (IntArrayRef sizes), sizes)
__NVCC_GUARD_FACTORY(ones, (IntArrayRef sizes), sizes)
__NVCC_GUARD_FACTORY(rand, (IntArrayRef sizes), sizes)
__NVCC_GUARD_FACTORY(randn, (IntArrayRef sizes), sizes)
__NVCC_GUARD_FACTORY(full, (IntArrayRef sizes, const Scalar& value), sizes, value)
__NVCC_GUARD_FACTORY(eye, (int64_t rows, int64_t columns = -1), rows, columns < 0 ? rows : columns)
__NVCC_GUARD_FACTORY(arange, (const Scalar& end), end)
__NVCC_GUARD_FACTORY(arange, (const Scalar& start, const Scalar& end, const Scalar& step = 1),
                     start, end, step)
__NVCC_GUARD_FACTORY(randperm, (int64_t count), count)
__NVCC_GUARD_FACTORY(linspace, (const Scalar& start, const Scalar& end, int64_t steps = 100), start,
                     end, steps)
#undef __NVCC_GUARD_LIST
#undef __NVCC_GUARD_FACTORY
}  // namespace at
