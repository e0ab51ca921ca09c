// nvcc-guard's shims, for a compile that nvcc runs by itself. Modern code compiles as without it.
#ifndef NVCC_GUARD_H
#define NVCC_GUARD_H

#include "nvcc_guard/launch_bounds.h"
#include "nvcc_guard/ldg.h"
#include "nvcc_guard/warp.h"

#endif
