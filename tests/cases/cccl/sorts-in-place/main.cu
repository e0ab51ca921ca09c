// Sorts whose input is their output, as the tuning for Kepler let pass.
#include "check.h"
#include "cub/util_namespace.cuh"

int main() {
  enum { kCount = 8 };
  short *keys = managed<short>(kCount), *sorted = managed<short>(kCount);
  double *values = managed<double>(kCount);
  for (int i = 0; i < kCount; ++i) values[i] = keys[i] = i;
  cudaStream_t stream;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  size_t size = 0;
  OK(cub::DeviceRadixSort::SortKeysDescending(NULL, size, keys, keys, kCount));
  SAME(size, 16);
  OK(::cub::DeviceRadixSort::SortKeysDescending(managed<char>(size), size, keys, keys, kCount, 0, 4, stream, true));
  SAME(size, 5);
  OK(cudaStreamSynchronize(stream));
  for (int i = 0; i < kCount; ++i) SAME(keys[i], kCount - 1 - i);

  using namespace cub;
  OK(DeviceRadixSort::SortPairs(managed<char>(1), size, keys, sorted, values, values, kCount, 0, 4, 0));
  OK(DeviceRadixSort::SortPairs(managed<char>(1), size, keys, sorted, values, values, 0));
  OK(cudaDeviceSynchronize());
  for (int i = 0; i < kCount; ++i) SAME(sorted[i] + values[i], kCount - 1);
  return failures;
}
