#ifdef __GNUC__
#pragma GCC system_header
#endif
#ifndef NVCC_GUARD_CALLS_DRIVER_H
#define NVCC_GUARD_CALLS_DRIVER_H
#include "common.h"

// What is rewritten for CUDA 11 needs none of these.
#if __NVCC_GUARD_TOOLKIT >= 1200
__NVCC_GUARD_LOCATIONS(driver, CUmemLocation, CUmemLocationType)
__NVCC_GUARD_LOOK_UP(driver, CUresult, CUdriverProcAddressQueryResult, CUDA_ERROR_NOT_FOUND)
__NVCC_GUARD_UPDATE(driver, cuGraphExecUpdate_v2, CUresult, CUgraphExec, CUgraph, CUgraphNode,
                    CUgraphExecUpdateResult, CUgraphExecUpdateResultInfo)
#endif

#endif
