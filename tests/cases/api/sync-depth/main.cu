// It compiles as it is, and a GPU from 9.0 on refuses the first limit.
#include "check.h"

int main() {
  size_t stack = 0;
  OK(cudaDeviceSetLimit(cudaLimitDevRuntimeSyncDepth, 4));
  OK(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
  OK(cudaDeviceGetLimit(&stack, cudaLimitStackSize));
  OK(cudaGetLastError());
  SAME(stack, 2048);
  return failures;
}
