// Names, headers and arguments that Thrust and CUB have dropped, in a build pinned to C++11.
#include <cub/device/device_reduce.cuh>
#include <cub/iterator/constant_input_iterator.cuh>
#include <cub/iterator/counting_input_iterator.cuh>
#include <cub/iterator/transform_input_iterator.cuh>
#include <thrust/functional.h>
#include <thrust/system/cuda/experimental/pinned_allocator.h>
#include "check.h"

struct Square : thrust::unary_function<int, int> {
  __host__ __device__ result_type operator()(argument_type x) const { return x * x; }
};

__global__ void run(int *out) {
  cub::ConstantInputIterator<int> seven(7);
  if (cub::LaneId() == 3) out[1] = cub::Min()(seven[5], 9) + __popc(cub::LaneMaskLt()) + CUB_MAX(10, 20);
  cub::CTA_SYNC();
}

int main() {
  typedef cub::CountingInputIterator<int> Count;
  cub::TransformInputIterator<int, Square, Count> squares(Count(1), Square());
  int *out = managed<int>(2), one = 1, two = 2;
  size_t size = 0;
  OK(cub::DeviceReduce::Reduce(0, size, squares, out, 4, cub::Sum(), 0, 0, false));
  OK(cub::DeviceReduce::Reduce(managed<char>(size), size, squares, out, 4, cub::Sum(), 0, 0, false));
  run<<<1, 32>>>(out);
  OK(cudaDeviceSynchronize());
  SAME(out[0], 30);
  SAME(out[1], 30);

  thrust::host_vector<int, thrust::cuda::experimental::pinned_allocator<int> > pinned(3, 0);
  pinned[1] = 5;
  SAME(thrust::count_if(pinned.begin(), pinned.end(), thrust::not1(thrust::identity<int>())), 2);
  SAME((thrust::make_pair<int, int>(one, two).second), 2);
  SAME(cub::Int2Type<3>::VALUE + cub::DivideAndRoundUp(7, 2), 7);
  return failures;
}

// nvcc's generated code follows this.
using namespace thrust;
