#pragma GCC system_header
// What THC's headers for its own tensors brought along. Extensions include them for this.
#pragma once

#include <THC/THCAtomics.cuh>
#include <THC/THCDeviceUtils.cuh>

#include "cuda_blas.h"
#include "device_tensor.h"
#include "numerics.h"
