#include "kernel.cuh"

int launch_row_sums(const float *in, float *out, int rows) {
  row_sums<<<rows, 32>>>(in, out);
  return cudaThreadSynchronize();
}
