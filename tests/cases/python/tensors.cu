// An extension that takes tensors, so that its old code meets PyTorch's own headers and flags.
#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

texture<float, 1, cudaReadModeElementType> weights;

__device__ double atomicAdd(double *address, double value) {
  unsigned long long *bits = (unsigned long long *)address, old = *bits, assumed;
  do {
    assumed = old;
    old = atomicCAS(bits, assumed, __double_as_longlong(value + __longlong_as_double(assumed)));
  } while (assumed != old);
  return __longlong_as_double(old);
}

// The lanes leave atomicAdd one by one, and must be together again for the shuffles.
template <class T>
__global__ void weigh_rows(const T *in, float *out, double *total) {
  float sum = (float)in[blockIdx.x * 32 + threadIdx.x] * tex1Dfetch(weights, threadIdx.x);
  atomicAdd(total, (double)sum);
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down(sum, step);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

std::vector<at::Tensor> weigh(at::Tensor rows, at::Tensor by) {
  at::Tensor out = at::empty({rows.size(0)}, by.options());
  at::Tensor total = at::zeros({}, by.options().dtype(at::kDouble));
  cudaBindTexture(0, weights, by.data_ptr<float>(), 32 * sizeof(float));
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(rows.scalar_type(), "weigh", [&] {
    weigh_rows<<<rows.size(0), 32, 0, at::cuda::getCurrentCUDAStream()>>>(
        rows.data_ptr<scalar_t>(), out.data_ptr<float>(), total.data_ptr<double>());
  });
  TORCH_CHECK(cudaThreadSynchronize() == cudaSuccess);
  cudaUnbindTexture(weights);
  return {out, total};
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) { module.def("weigh", weigh); }
