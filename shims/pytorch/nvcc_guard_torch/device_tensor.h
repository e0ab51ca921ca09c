#pragma GCC system_header
// THCDeviceTensor: a pointer with sizes and strides, which a kernel takes by value.
#pragma once

#include <ATen/core/TensorAccessor.h>
#include <assert.h>
#include <cuda_runtime.h>

// The same entities as ATen's, or `using namespace at` would make the names ambiguous.
using at::DefaultPtrTraits;
#ifdef __CUDACC__
using at::RestrictPtrTraits;
#endif

#define __NVCC_GUARD_MEMBER inline __host__ __device__

template <class T, int Dim, class Index = int, template <class> class Traits = DefaultPtrTraits>
class THCDeviceTensor;

namespace __nvcc_guard_torch {

// A place in a tensor's data.
template <class T>
class Place {
 public:
  __NVCC_GUARD_MEMBER explicit Place(T* start) : start_(start) {}

  __NVCC_GUARD_MEMBER T* data() const { return start_; }
  __NVCC_GUARD_MEMBER T* operator&() const { return start_; }
  __NVCC_GUARD_MEMBER T ldg() const { return *start_; }
  template <class Other>
  __NVCC_GUARD_MEMBER Other* dataAs() const {
    return reinterpret_cast<Other*>(start_);
  }
  template <class Other>
  __NVCC_GUARD_MEMBER Other& as() const {
    return *dataAs<Other>();
  }
  template <class Other>
  __NVCC_GUARD_MEMBER Other ldgAs() const {
    return as<Other>();
  }

 private:
  T* start_;
};

// What is left of a tensor when all but `Left` of its indices are given.
template <class Tensor, int Left, class T = typename Tensor::DataType>
class Slice : public Place<T> {
 public:
  __NVCC_GUARD_MEMBER Slice(const Tensor& whole, T* start) : Place<T>(start), whole_(whole) {}

  __NVCC_GUARD_MEMBER Slice<Tensor, Left - 1> operator[](typename Tensor::IndexType index) const {
    return {whole_, this->data() + index * whole_.getStride(Tensor::NumDim - Left)};
  }
  __NVCC_GUARD_MEMBER auto view() const { return whole_.template view<Left>(this->data()); }

 private:
  const Tensor& whole_;
};

// One element, which stands for a reference to it.
template <class Tensor, class T>
class Slice<Tensor, 0, T> : public Place<T> {
 public:
  __NVCC_GUARD_MEMBER Slice(const Tensor&, T* start) : Place<T>(start) {}
  Slice(const Slice&) = default;

  __NVCC_GUARD_MEMBER operator T&() const { return *this->data(); }
  __NVCC_GUARD_MEMBER Slice& operator=(T value) {
    *this->data() = value;
    return *this;
  }
  __NVCC_GUARD_MEMBER Slice& operator=(const Slice& other) { return *this = *other.data(); }
};

}  // namespace __nvcc_guard_torch

template <class T, int Dim, class Index, template <class> class Traits>
class THCDeviceTensor {
  template <int OtherDim, class Other = T>
  using With = THCDeviceTensor<Other, OtherDim, Index, Traits>;

 public:
  enum { NumDim = Dim };
  using DataType = T;
  using IndexType = Index;
  using DataPtrType = typename Traits<T>::PtrType;
  using TensorType = THCDeviceTensor;

  __NVCC_GUARD_MEMBER THCDeviceTensor() : data_(nullptr) {
    for (int i = 0; i < Dim; ++i) sizes_[i] = 0, strides_[i] = 1;
  }
  // Without strides, the elements lie one after another.
  __NVCC_GUARD_MEMBER THCDeviceTensor(T* data, const Index* sizes, const Index* strides = nullptr)
      : data_(data) {
    for (int i = Dim - 1; i >= 0; --i) {
      sizes_[i] = sizes[i];
      strides_[i] = strides ? strides[i] : (i == Dim - 1 ? 1 : strides_[i + 1] * sizes[i + 1]);
    }
  }

  __NVCC_GUARD_MEMBER __nvcc_guard_torch::Slice<THCDeviceTensor, Dim - 1, T> operator[](
      Index index) const {
    return {*this, data_ + index * strides_[0]};
  }
  __NVCC_GUARD_MEMBER T* data() const { return data_; }
  template <class Other>
  __NVCC_GUARD_MEMBER Other* dataAs() const {
    return reinterpret_cast<Other*>(data_);
  }
  template <class Other>
  __NVCC_GUARD_MEMBER With<Dim, Other> cast() const {
    static_assert(sizeof(Other) == sizeof(T), "the elements must have the same size");
    return {dataAs<Other>(), sizes_, strides_};
  }

  __NVCC_GUARD_MEMBER int getSize(int dim) const { return sizes_[dim]; }
  __NVCC_GUARD_MEMBER int getStride(int dim) const { return strides_[dim]; }
  __NVCC_GUARD_MEMBER const Index* sizes() const { return sizes_; }
  __NVCC_GUARD_MEMBER const Index* strides() const { return strides_; }
  __NVCC_GUARD_MEMBER ptrdiff_t numElements() const { return count(0, Dim); }

  // Whether the dimensions from `first` to before `last` could be one.
  __NVCC_GUARD_MEMBER bool isContiguousRange(int first, int last) const {
    ptrdiff_t step = last < Dim ? strides_[last] * sizes_[last] : 1;
    for (int i = last - 1; i >= first; step *= sizes_[i--]) {
      if (sizes_[i] != 1 && ptrdiff_t(strides_[i]) != step) return false;
    }
    return true;
  }
  __NVCC_GUARD_MEMBER bool isContiguous() const { return isContiguousRange(0, Dim); }

  template <int OtherDim>
  __NVCC_GUARD_MEMBER bool isSameSizeAndStride(const With<OtherDim>& other) const {
    bool same = OtherDim == Dim;
    for (int i = 0; same && i < Dim; ++i)
      same = sizes_[i] == other.sizes()[i] && strides_[i] == other.strides()[i];
    return same;
  }

  __NVCC_GUARD_MEMBER THCDeviceTensor transpose(int first, int second) const {
    THCDeviceTensor other = *this;
    other.sizes_[first] = sizes_[second], other.strides_[first] = strides_[second];
    other.sizes_[second] = sizes_[first], other.strides_[second] = strides_[first];
    return other;
  }

  // The innermost dimensions, at that place.
  template <int SubDim>
  __NVCC_GUARD_MEMBER With<SubDim> view(T* start) const {
    return {start, sizes_ + Dim - SubDim, strides_ + Dim - SubDim};
  }
  template <int SubDim>
  __NVCC_GUARD_MEMBER With<SubDim> view() const {
    return view<SubDim>(data_);
  }

  // These add dimensions of size 1.
  template <int NewDim>
  __NVCC_GUARD_MEMBER With<NewDim> upcastOuter() const {
    return shifted<NewDim>(NewDim - Dim, strides_[0] * sizes_[0]);
  }
  template <int NewDim>
  __NVCC_GUARD_MEMBER With<NewDim> upcastInner() const {
    return shifted<NewDim>(0, 1);
  }

  // These merge dimensions.
  template <int NewDim>
  __NVCC_GUARD_MEMBER With<NewDim> downcastOuter() const {
    return merged<NewDim>(0);
  }
  template <int NewDim>
  __NVCC_GUARD_MEMBER With<NewDim> downcastInner() const {
    return merged<NewDim>(NewDim - 1);
  }

  void zero(cudaStream_t stream = 0) {
    assert(isContiguous());
    cudaMemsetAsync(data_, 0, numElements() * sizeof(T), stream);
  }

 private:
  __NVCC_GUARD_MEMBER ptrdiff_t count(int first, int last) const {
    ptrdiff_t product = 1;
    for (int i = first; i < last; ++i) product *= sizes_[i];
    return product;
  }

  template <int NewDim>
  __NVCC_GUARD_MEMBER With<NewDim> shifted(int shift, Index new_stride) const {
    Index sizes[NewDim], strides[NewDim];
    for (int i = 0; i < NewDim; ++i) {
      const bool is_old = i >= shift && i < shift + Dim;
      sizes[i] = is_old ? sizes_[i - shift] : 1;
      strides[i] = is_old ? strides_[i - shift] : new_stride;
    }
    return {data_, sizes, strides};
  }

  // The dimension `at` takes in those that follow it.
  template <int NewDim>
  __NVCC_GUARD_MEMBER With<NewDim> merged(int at) const {
    constexpr int kGone = Dim - NewDim;
    assert(isContiguousRange(at, at + kGone));
    Index sizes[NewDim], strides[NewDim];
    for (int i = 0; i < NewDim; ++i) {
      const int old = i < at ? i : i + kGone;
      sizes[i] = i == at ? count(at, old + 1) : sizes_[old];
      strides[i] = strides_[old];
    }
    return {data_, sizes, strides};
  }

  DataPtrType data_;
  Index strides_[Dim];
  Index sizes_[Dim];
};

#undef __NVCC_GUARD_MEMBER
