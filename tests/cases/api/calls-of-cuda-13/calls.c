/* Calls of CUDA 13. It is compiled as C, and included as CUDA. */
#include <cuda.h>
#include <cuda_runtime.h>
#include "check.h"

#ifdef __cplusplus
#define new_calls new_calls_from_cuda
#endif

int new_calls(void) {
  struct cudaMemLocation host = {cudaMemLocationTypeHost, 0}, gpu = {cudaMemLocationTypeDevice, 0};
  int *data, where = -9;
  cudaGraph_t graph;
  cudaGraphNode_t a, b, found = 0;
  size_t count = 1;
  CUcontext context;
  unsigned flags = 0;
  SAME(sizeof(double4_16a), 32);
  OK(cudaMallocManaged((void **)&data, 4096, cudaMemAttachGlobal));
  OK(cudaMemAdvise(data, 4096, cudaMemAdviseSetPreferredLocation, host));
  OK(cudaMemRangeGetAttribute(&where, 4, cudaMemRangeAttributePreferredLocation, data, 4096));
  SAME(where, cudaCpuDeviceId);
  OK(cudaMemPrefetchAsync(data, 4096, gpu, 0, 0));
  OK(cudaDeviceSynchronize());
  OK(cudaMemRangeGetAttribute(&where, 4, cudaMemRangeAttributeLastPrefetchLocation, data, 4096));
  SAME(where, 0);

  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddEmptyNode(&a, graph, 0, 0));
  OK(cudaGraphAddEmptyNode(&b, graph, 0, 0));
  OK(cudaGraphAddDependencies(graph, &a, &b, NULL, 1));
  OK(cudaGraphNodeGetDependencies(b, &found, NULL, &count));
  CHECK(found == a);

  OK(cuCtxCreate(&context, NULL, CU_CTX_SCHED_YIELD, 0));
  OK(cuCtxGetFlags(&flags));
  SAME(flags & CU_CTX_SCHED_MASK, CU_CTX_SCHED_YIELD);
  OK(cuCtxDestroy(context));
  return failures;
}
