#include <thrust/complex.h>

#include "check.h"

__global__ void square(thrust::complex<float> z, float *real) { *real = (z * z).real(); }

float real_of_square(const thrust::complex<float> &z) {
  float *real = managed<float>(1);
  square<<<1, 1>>>(z, real);
  OK(cudaDeviceSynchronize());
  return *real;
}
