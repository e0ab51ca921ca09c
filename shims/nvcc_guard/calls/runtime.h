#ifdef __GNUC__
#pragma GCC system_header
#endif
#ifndef NVCC_GUARD_CALLS_RUNTIME_H
#define NVCC_GUARD_CALLS_RUNTIME_H
#include "common.h"

// What is rewritten for CUDA 11 needs none of these.
#if __NVCC_GUARD_TOOLKIT >= 1200
__NVCC_GUARD_LOCATIONS(runtime, struct cudaMemLocation, enum cudaMemLocationType)
__NVCC_GUARD_LOOK_UP(runtime, cudaError_t, enum cudaDriverEntryPointQueryResult,
                     cudaErrorSymbolNotFound)
__NVCC_GUARD_UPDATE(runtime, cudaGraphExecUpdate, cudaError_t, cudaGraphExec_t, cudaGraph_t,
                    cudaGraphNode_t, enum cudaGraphExecUpdateResult, cudaGraphExecUpdateResultInfo)
#endif

#endif
