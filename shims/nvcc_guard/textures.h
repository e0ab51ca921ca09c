#ifdef __GNUC__
#pragma GCC system_header
#endif
// Texture and surface references, as CUDA 11.8 had them.
//
// They are real references: the compiler and the driver still know them, and only the runtime's
// part in between is gone.
#ifndef NVCC_GUARD_TEXTURES_H
#define NVCC_GUARD_TEXTURES_H

#include "textures/api.h"
#ifdef __cplusplus
#include "textures/classes.h"
#endif
#ifdef __CUDACC__
#include "textures/fetch.h"
#include "textures/registration.h"
#include "textures/surface_access.h"
#endif

#endif
