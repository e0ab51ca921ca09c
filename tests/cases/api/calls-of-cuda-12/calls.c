/* Calls of CUDA 12 and before. It is compiled as C, and included as CUDA. */
#include <cuda.h>
#include <cudaTypedefs.h>
#include <cuda_runtime_api.h>
#include "check.h"

#ifdef __cplusplus
#define old_calls old_calls_from_cuda
#endif

static void memory(void) {
  int *data, where = -9;
  size_t stack = 0, failed = 0, size = 4, first = 0;
  void *to, *from;
  struct cudaMemcpyAttributes how = {cudaMemcpySrcAccessOrderStream};
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  OK(cudaMallocManaged((void **)&data, 4096, cudaMemAttachGlobal));
  OK(cudaMemAdvise(data, 4096, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId));
  OK(cudaMemRangeGetAttribute(&where, 4, cudaMemRangeAttributePreferredLocation, data, 4096));
  SAME(where, cudaCpuDeviceId);
  OK(cuMemAdvise((CUdeviceptr)data, 4096, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, 0));
  OK(cudaMemRangeGetAttribute(&where, 4, cudaMemRangeAttributePreferredLocation, data, 4096));
  SAME(where, 0);
  OK(cudaMemPrefetchAsync(data, 4096,
                          0, NULL));
  OK(cuMemPrefetchAsync((CUdeviceptr)data, 4096, CU_DEVICE_CPU, 0));
  OK(cudaThreadSynchronize());
  OK(cudaMemRangeGetAttribute(&where, 4, cudaMemRangeAttributeLastPrefetchLocation, data, 4096));
  SAME(where, cudaCpuDeviceId);
  data[0] = 7, to = data + 1, from = data;
  OK(cudaMemcpyBatchAsync(&to, &from, &size, 1, &how, &first, 1, &failed, stream));
  OK(cudaThreadSetLimit(cudaLimitStackSize, 2048));
  OK(cudaThreadGetLimit(&stack, cudaLimitStackSize));
  OK(cudaThreadSynchronize());
  SAME(stack, 2048);
  SAME(data[1], 7);
}

static void graphs(void) {
  cudaGraph_t graph, captured;
  cudaGraphNode_t a, b, found = 0, to = 0;
  cudaGraphExec_t executable;
  enum cudaGraphExecUpdateResult result = cudaGraphExecUpdateError;
  enum cudaStreamCaptureStatus status;
  CUgraphExecUpdateResult driver_result = CU_GRAPH_EXEC_UPDATE_ERROR;
  const cudaGraphNode_t *last;
  unsigned long long id;
  size_t count = 1;
  char log[8] = "x";
  cudaStream_t stream;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddEmptyNode(&a, graph, 0, 0));
  OK(cudaGraphAddEmptyNode(&b, graph, 0, 0));
  OK(cudaGraphAddDependencies(graph, &a, &b, 1));
  OK(cudaGraphGetEdges(graph, &found, &to, &count));
  CHECK(found == a && to == b);
  OK(cuGraphNodeGetDependentNodes(a, &found, &count));
  CHECK(found == b);
  OK(cudaGraphNodeGetDependencies(b, &found, &count));
  CHECK(found == a);
  OK(cudaGraphInstantiate(&executable, graph, &found, log, sizeof log));
  OK(cudaGraphExecUpdate(executable, graph, &found, &result));
  OK(cuGraphExecUpdate(executable, graph, &found, &driver_result));
  CHECK(result == cudaGraphExecUpdateSuccess && driver_result == CU_GRAPH_EXEC_UPDATE_SUCCESS);
  OK(cuGraphRemoveDependencies(graph, &a, &b, 1));
  OK(cuGraphGetEdges(graph, 0, 0, &count));
  SAME(count, 0);

  OK(cudaStreamCreate(&stream));
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaStreamGetCaptureInfo(stream, &status, &id));
  OK(cudaStreamGetCaptureInfo_v2(stream, &status, &id, &captured, &last, &count));
  OK(cudaGraphAddEmptyNode(&a, captured, 0, 0));
  OK(cudaStreamUpdateCaptureDependencies(stream, &a, 1, cudaStreamSetCaptureDependencies));
  OK(cudaStreamGetCaptureInfo_v2(stream, &status, &id, &captured, &last, &count));
  CHECK(count == 1 && last[0] == a);
  OK(cudaStreamEndCapture(stream, &captured));
}

int old_calls(const void *store) {
  CUcontext context;
  void *entry = 0;
  unsigned flags = 0;
  int count = 0, *out, value = 41;
  dim3 one = {1, 1, 1};
  memory();
  graphs();
  OK(cudaMallocManaged((void **)&out, 4, cudaMemAttachGlobal));
  OK(cudaConfigureCall(one, one, 0, 0));
  OK(cudaSetupArgument(&value, sizeof value, 0));
  OK(cudaSetupArgument(&out, sizeof out, 8));
  OK(cudaLaunch(store));
  OK(cudaThreadSynchronize());
  SAME(*out, 41);

  OK(cuCtxCreate(&context, CU_CTX_SCHED_YIELD, 0));
  OK(cuCtxGetFlags(&flags));
  SAME(flags & CU_CTX_SCHED_MASK, CU_CTX_SCHED_YIELD);
  OK(cuCtxDestroy(context));
  OK(cuGetProcAddress("cuDeviceGetCount", &entry, 11030, 0));
  OK(((PFN_cuDeviceGetCount)entry)(&count));
  CHECK(count > 0);
  OK(cudaThreadExit());
  return failures;
}
