// Kernels of a shared library, one of them a template that is instantiated there only by its use.
#include "check.h"

template <class T> __global__ void put(T *out, T value);
__global__ void twice(int *out);

int main() {
  int *out = managed<int>(1);
  put<<<1, 1>>>(out, 21);
  twice<<<1, 1>>>(out);
  OK(cudaDeviceSynchronize());
  SAME(*out, 42);
  return failures;
}
