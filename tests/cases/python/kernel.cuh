// One warp sums each row of 32, as kernels did for Kepler.
extern "C" __global__ void __launch_bounds__(32, 64) row_sums(const float *in, float *out) {
  float sum = __ldg(in + blockIdx.x * 32 + threadIdx.x);
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down(sum, step);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}
